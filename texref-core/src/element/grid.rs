//! Flat memory with an extent.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use crate::error::Result;
use crate::error::element::KernelError;

/// Flat memory as the output of a kernel of two or three axes: x runs fastest, and there are no gaps.
///
/// The memory is a `Vec` or a mutable slice for `on_cpu`, and a device slice for a launch. The grid owns or borrows it,
/// and dereferences to it. A kernel refuses a grid whose memory does not have exactly the elements of its extent.
///
/// ```
/// # use texref_core::element::Grid;
/// let picture = Grid::<Vec<[u8; 4]>, 2>::zeros([640, 480]);
/// assert_eq!((picture.extent(), picture.len()), ([640, 480], 307_200));
///
/// let mut heights = [0.0_f32; 6];
/// let borrowed = Grid::new(&mut heights, [3, 2]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<Memory, const AXES: usize> {
    memory: Memory,
    extent: [usize; AXES],
}

impl<M, const N: usize> Grid<M, N> {
    /// Gives the memory that extent.
    pub fn new(memory: M, extent: [usize; N]) -> Self {
        Self { memory, extent }
    }

    /// The elements along x, y and z.
    pub fn extent(&self) -> [usize; N] {
        self.extent
    }

    /// The memory.
    pub fn into_inner(self) -> M {
        self.memory
    }
}

impl<T: Zeroable, const N: usize> Grid<Vec<T>, N> {
    /// Zeros in host memory. Like `vec!`, it panics or aborts if there is no room for them.
    pub fn zeros(extent: [usize; N]) -> Self {
        Self::new(bytemuck::zeroed_vec(elements(extent).unwrap_or(usize::MAX)), extent)
    }
}

fn elements<const N: usize>(extent: [usize; N]) -> Option<usize> {
    extent.iter().try_fold(1_usize, |count, &length| count.checked_mul(length))
}

/// Refuses memory of another length than the extent's.
pub(crate) fn check_length<const N: usize>(extent: [usize; N], length: usize) -> Result<()> {
    if elements(extent) == Some(length) {
        Ok(())
    } else {
        Err(KernelError::GridLength { extent: extent.to_vec(), length }.into())
    }
}

impl<M, const N: usize> Deref for Grid<M, N> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.memory
    }
}

impl<M, const N: usize> DerefMut for Grid<M, N> {
    fn deref_mut(&mut self) -> &mut M {
        &mut self.memory
    }
}
