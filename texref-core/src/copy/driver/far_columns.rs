//! Copies that start far along the rows of a layered or cube chain's level.
//!
//! From 64 KiB into a row on, the driver moves such a box to the row's start, in either direction, and reports
//! success. It gets other arrays right, and these from their first column. So the box goes through a buffer, and
//! the level is copied from its first column, a band of rows at a time.

use super::Area;
use crate::Result;
use crate::driver::allocation::Allocation;
use crate::driver::context::Context;
use crate::driver::stream::Stream;
use crate::driver::transfer::{self, Direction, OnDevice, Place};
use crate::vocabulary::{Format, ScalarKind, Size};

const FAR_BYTES: usize = 64 << 10;
const BAND_BYTES: usize = 16 << 20;

/// The box of `size` at `place`, if the driver would misplace it.
#[inline]
pub(crate) fn misplaced<'a>(place: &Place<'a>, size: Size) -> Option<Area<'a>> {
    let &Place::Device(OnDevice::Array { allocation, level, origin }) = place else { return None };
    let is_far = origin[0] * allocation.format.size() >= FAR_BYTES;
    let has_layers = allocation.shape.is_layered() || allocation.shape.is_cube();
    (is_far && has_layers && allocation.may_be_mip_level()).then_some(Area {
        allocation,
        level,
        origin,
        size,
    })
}

/// Does what [`transfer::copy`] would, and waits for it.
#[cold]
pub(crate) fn copy(
    stream: Stream<'_>,
    from: Place<'_>,
    to: Place<'_>,
    size: Size,
    texel_bytes: usize,
) -> Result<()> {
    let buffer = scratch(stream, size, texel_bytes)?;
    let middle = Area::whole(&buffer, 0);
    let leg = |direction: Direction, side| match misplaced(&side, size) {
        Some(area) => in_bands(stream, direction, middle, area),
        None => {
            let (from, to) = direction.order(Place::Device(middle.place()), side);
            transfer::copy(stream, from, to, size, texel_bytes)
        }
    };
    leg(Direction::Download, from).and_then(|()| leg(Direction::Upload, to)).and(stream.synchronize())
}

/// Copies between `buffer` and a box of a level, whose rows are exclusively borrowed if it is an upload.
fn in_bands(stream: Stream<'_>, direction: Direction, buffer: Area<'_>, area: Area<'_>) -> Result<()> {
    let ([x, first_row, first_slice], [width, height, depth]) = (area.origin, area.size);
    let band_rows = (BAND_BYTES / ((x + width) * area.texel_bytes())).clamp(1, height);
    let band = scratch(stream, [x + width, band_rows, 1], area.texel_bytes())?;
    let carry = |from: Area<'_>, to: Area<'_>| {
        transfer::copy(
            stream,
            Place::Device(from.place()),
            Place::Device(to.place()),
            to.size,
            to.texel_bytes(),
        )
    };
    let mut starts = (0..depth).flat_map(|z| (0..height).step_by(band_rows).map(move |y| (y, z)));
    let queued = starts.try_for_each(|(y, z)| {
        let rows = band_rows.min(height - y);
        let in_level =
            Area { origin: [0, first_row + y, first_slice + z], size: [x + width, rows, 1], ..area };
        let in_band = Area::whole(&band, 0).part([0; 3], in_level.size)?;
        let (box_in_band, box_in_buffer) =
            (in_band.part([x, 0, 0], [width, rows, 1])?, buffer.part([0, y, z], [width, rows, 1])?);
        carry(in_level, in_band)?;
        match direction {
            Direction::Download => carry(box_in_band, box_in_buffer),
            Direction::Upload => carry(box_in_buffer, box_in_band).and_then(|()| carry(in_band, in_level)),
        }
    });
    queued.and(stream.synchronize())
}

/// Packed elements of that many bytes, whatever they stand for. Its user waits for the stream before dropping it.
fn scratch(stream: Stream<'_>, size: Size, texel_bytes: usize) -> Result<Allocation> {
    Allocation::scratch(Context::of(stream.context())?, Format::new(ScalarKind::U8, texel_bytes), size)
}
