//! What these tests share.

use std::sync::Arc;

use bytemuck::Pod;
use texref::prelude::*;
use texref::{Result, Texels};

use crate::support::size_of_extent;

/// Texels of random bits.
pub fn noise<T: Pod>(count: usize) -> Vec<T> {
    let mut texels = vec![T::zeroed(); count];
    fastrand::fill(bytemuck::cast_slice_mut(&mut texels));
    texels
}

#[track_caller]
pub fn assert_same_bits<T: Pod>(found: &[T], expected: &[T], what: impl std::fmt::Debug) {
    let (found, expected) = (bytemuck::cast_slice::<T, u8>(found), bytemuck::cast_slice::<T, u8>(expected));
    let first = || found.iter().zip(expected).position(|(a, b)| a != b);
    assert!(found == expected, "{what:?}: byte {:?} of {} differs", first(), expected.len());
}

/// The index of each texel of a box, in storage of the size `whole`.
pub fn indices(whole: [usize; 3], [x, y, z]: [usize; 3], size: [usize; 3]) -> impl Iterator<Item = usize> {
    let rows = (z..z + size[2]).flat_map(move |z| (y..y + size[1]).map(move |y| z * whole[1] + y));
    rows.flat_map(move |row| (x..x + size[0]).map(move |x| row * whole[0] + x))
}

/// Downloads into pinned memory, which is always one call of the driver's own copy.
pub fn read_by_driver<T: Pod, S: texref::Shape, K>(
    stream: &Arc<CudaStream>,
    texels: &Texels<T, S, K>,
) -> Result<Vec<T>> {
    let count = size_of_extent(S::KIND, texels.extent().as_ref()).iter().product();
    Ok(texels.copy_to_async(stream, PinnedBuffer::zeros(stream.context(), count)?)?.wait()?.to_vec())
}

kernels! {
    Slow from "tests/kernels/ordering.ptx" {
        fn hold(milliseconds: u32);
    }
}

/// Returns a function that holds a stream back, so that work on another overtakes it unless something orders them.
pub fn brake(context: &Arc<CudaContext>) -> Result<impl Fn(&Arc<CudaStream>) -> Result<()> + use<>> {
    let slow = Slow::load(context)?;
    // SAFETY: the kernel touches no memory.
    Ok(move |stream: &Arc<CudaStream>| unsafe { slow.hold(stream, LaunchConfig::for_num_elems(1), 40) })
}
