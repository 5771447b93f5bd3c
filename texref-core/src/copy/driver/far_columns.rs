//! Copies that start far along the rows of a layered or cube chain's level.
//!
//! From 64 KiB into a row on, the driver moves such a box to the row's start, in either direction, and reports
//! success. It gets other arrays right, and these from their first column. So the box goes through a buffer, and
//! the level is copied from its first column, a band of rows at a time.

use super::plain;
use crate::copy::device_box::{DeviceBox, Start};
use crate::error::Result;
use crate::plan::direction::Direction;
use crate::plan::split::SubBox;

const FAR_BYTES: usize = 64 << 10;
const BAND_BYTES: usize = 16 << 20;

#[inline]
pub(super) fn is_misplaced(side: DeviceBox<'_>) -> bool {
    let Start::Array { allocation, origin: [x, ..], .. } = side.start() else { return false };
    x >= FAR_BYTES
        && (allocation.shape.is_layered() || allocation.shape.is_cube())
        && allocation.may_be_mip_level()
}

/// Copies between a packed buffer and `side`, misplaced or not. An upload writes `side`, and rewrites the texels to its
/// left as they are.
#[cold]
pub(super) fn copy(direction: Direction, buffer: DeviceBox<'_>, side: DeviceBox<'_>) -> Result<()> {
    if !is_misplaced(side) {
        let (from, to) = direction.order(buffer, side);
        return plain::between(from, to);
    }
    let (rows, [width, height, depth]) = (side.widened_to_first_column(), side.size());
    let (full_width, band_height) = (rows.size()[0], (BAND_BYTES / rows.row_bytes()).clamp(1, height));
    let part = |origin, width, height| SubBox { origin, size: [width, height, 1] };
    rows.part(part([0; 3], full_width, band_height)).with_scratch(side.texel_bytes(), |band| {
        let mut starts = (0..depth).flat_map(|z| (0..height).step_by(band_height).map(move |y| (y, z)));
        starts.try_for_each(|(y, z)| {
            let height = band_height.min(height - y);
            let (in_level, in_band) =
                (rows.part(part([0, y, z], full_width, height)), band.part(part([0; 3], full_width, height)));
            let box_in_band = in_band.part(part([full_width - width, 0, 0], width, height));
            let (from, to) = direction.order(buffer.part(part([0, y, z], width, height)), box_in_band);
            plain::between(in_level, in_band)?;
            plain::between(from, to)?;
            if direction == Direction::Upload { plain::between(in_band, in_level) } else { Ok(()) }
        })
    })
}
