//! A thread's element, and the slices that it reads.

use super::arithmetic::instruction;
use crate::device::DeviceSpan;

/// This thread's block, by its place in the grid.
#[inline(always)]
pub fn block() -> [u32; 3] {
    [
        instruction!("mov.u32 {}, %ctaid.x;" -> reg32),
        instruction!("mov.u32 {}, %ctaid.y;" -> reg32),
        instruction!("mov.u32 {}, %ctaid.z;" -> reg32),
    ]
}

/// This thread's place in the grid, along the first `N` axes.
#[inline(always)]
pub fn thread<const N: usize>() -> [u32; N] {
    let size: [u32; 3] = [
        instruction!("mov.u32 {}, %ntid.x;" -> reg32),
        instruction!("mov.u32 {}, %ntid.y;" -> reg32),
        instruction!("mov.u32 {}, %ntid.z;" -> reg32),
    ];
    let in_block: [u32; 3] = [
        instruction!("mov.u32 {}, %tid.x;" -> reg32),
        instruction!("mov.u32 {}, %tid.y;" -> reg32),
        instruction!("mov.u32 {}, %tid.z;" -> reg32),
    ];
    core::array::from_fn(|axis| block()[axis].wrapping_mul(size[axis]).wrapping_add(in_block[axis]))
}

/// The element that this thread works on, unless it is past the extent.
///
/// # Safety
///
/// Each length fits an `i32`.
#[inline(always)]
pub unsafe fn position<const N: usize>(extent: [u32; N]) -> Option<[u32; N]> {
    let position = thread();
    let is_inside = (0..N).fold(true, |is_inside, axis| is_inside & (position[axis] < extent[axis]));
    // SAFETY: the caller vouches for it. It lets an index become an `i32` for nothing.
    unsafe { core::hint::assert_unchecked(extent.iter().all(|&length| length <= i32::MAX as u32)) };
    is_inside.then_some(position)
}

impl DeviceSpan {
    /// # Safety
    ///
    /// It has that many `T`, which nothing writes while the kernel runs.
    #[inline(always)]
    pub unsafe fn slice<'a, T>(self) -> &'a [T] {
        // SAFETY: the caller vouches for it.
        unsafe { core::slice::from_raw_parts(self.address as *const T, self.length as usize) }
    }
}
