//! Copies of long, misaligned rows between an array and linear device memory.
//!
//! If a row has more than 32 KiB, and any length, pitch, address or origin is off 4 bytes, the driver scrambles it
//! and reports success. It gets shorter rows right, so the box goes in upright strips.

use crate::driver::transfer::{OnDevice, Place};
use crate::vocabulary::Size;

const LONGEST_ROW_BYTES: usize = 32 << 10;
const STRIP_BYTES: usize = 16 << 10;

/// The source, target and size of each strip, if the driver would scramble the whole box.
#[inline]
pub(crate) fn of<'a>(
    from: &Place<'a>,
    to: &Place<'a>,
    [width, height, depth]: Size,
    texel_bytes: usize,
) -> Option<impl Iterator<Item = (OnDevice<'a>, OnDevice<'a>, Size)> + use<'a>> {
    let (&Place::Device(from), &Place::Device(to)) = (from, to) else { return None };
    let ((OnDevice::Array { origin: [x, ..], .. }, OnDevice::Linear { address, strides, .. })
    | (OnDevice::Linear { address, strides, .. }, OnDevice::Array { origin: [x, ..], .. })) = (from, to)
    else {
        return None;
    };
    let row_bytes = width * texel_bytes;
    let counts = [row_bytes, x * texel_bytes, address as usize, strides.row, strides.slice];
    if row_bytes <= LONGEST_ROW_BYTES || counts.iter().all(|bytes| bytes.is_multiple_of(4)) {
        return None;
    }
    let step = STRIP_BYTES / texel_bytes;
    Some((0..width).step_by(step).map(move |x| {
        let [from, to] = [from, to].map(|side| side.along_row(x, texel_bytes));
        (from, to, [step.min(width - x), height, depth])
    }))
}
