//! Copies of long, misaligned rows between an array and linear device memory.
//!
//! If a row has more than 32 KiB, and any length, pitch, address or origin is off 4 bytes, the driver scrambles it
//! and reports success. It gets shorter rows right, so the box goes in upright strips.

use crate::copy::device_box::{DeviceBox, Start};
use crate::plan::split::SubBox;

const LONGEST_ROW_BYTES: usize = 32 << 10;
const STRIP_BYTES: usize = 16 << 10;

/// The strips to copy, if the driver would scramble the whole box.
#[inline]
pub(super) fn strips(from: DeviceBox<'_>, to: DeviceBox<'_>) -> Option<impl Iterator<Item = SubBox> + use<>> {
    let ((Start::Array { origin: [x, ..], .. }, Start::Linear { address, strides, .. })
    | (Start::Linear { address, strides, .. }, Start::Array { origin: [x, ..], .. })) =
        (from.start(), to.start())
    else {
        return None;
    };
    let counts = [to.row_bytes(), x, address as usize, strides.row, strides.slice];
    if to.row_bytes() <= LONGEST_ROW_BYTES || counts.iter().all(|bytes| bytes.is_multiple_of(4)) {
        return None;
    }
    let ([width, height, depth], step) = (to.size(), STRIP_BYTES / to.texel_bytes());
    Some(
        (0..width)
            .step_by(step)
            .map(move |x| SubBox { origin: [x, 0, 0], size: [step.min(width - x), height, depth] }),
    )
}
