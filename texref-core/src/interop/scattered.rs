//! Finds how the elements of a transposed or flipped `ndarray` lie, so that the device can put them in order.

use ndarray::{ArrayRef, Dimension};
use texref_types::{Plain, ShapeKind};

use crate::plan::scattered::Scattered;

/// The memory of an array that fills it in some other order than the standard one. Its axes are those of texels of
/// that shape, and then any for their channels.
pub(super) fn scattered<A: Plain, D: Dimension>(
    array: &ArrayRef<A, D>,
    shape: ShapeKind,
    has_channels: bool,
) -> Option<(&[u8], Scattered)> {
    let memory = array.as_slice_memory_order().filter(|_| !array.is_standard_layout())?;
    let mut strides = array.strides().iter().rev().map(|stride| stride.wrapping_mul(size_of::<A>() as isize));
    let mut next_if = |has_axis: bool| has_axis.then(|| strides.next()).flatten().unwrap_or(0);
    let channel_stride = next_if(has_channels);
    let strides = [next_if(true), next_if(shape.rank() > 1), next_if(true)];
    // The faces of all cubes are one axis on the device.
    if shape == ShapeKind::CubeLayered && array.shape()[0] > 1 && next_if(true) != 6 * strides[2] {
        return None;
    }
    let start = array.as_ptr().addr() - memory.as_ptr().addr();
    Some((
        bytemuck::cast_slice(memory),
        Scattered { start, strides, channel_stride, scalar_bytes: size_of::<A>() },
    ))
}
