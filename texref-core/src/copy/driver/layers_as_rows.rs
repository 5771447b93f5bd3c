//! Copies between a 1D layered array and linear memory.
//!
//! The driver takes such layers for rows, and so steps through device memory by its row pitch, not its slice pitch.

use texref_types::ShapeKind;

use crate::copy::device_box::{DeviceBox, Start};
use crate::plan::linear::Strides;

/// The strides that make one call step through the other side of `array` rightly, unless it must go slice by slice.
#[inline]
pub(super) fn strides_beside(array: DeviceBox<'_>, strides: Strides) -> Option<Strides> {
    match array.start() {
        Start::Array { allocation, .. } if allocation.shape == ShapeKind::D1Layered => {
            let row = strides.slice;
            (row <= allocation.context.limits().copy_pitch).then_some(Strides { row, ..strides })
        }
        _ => Some(strides),
    }
}
