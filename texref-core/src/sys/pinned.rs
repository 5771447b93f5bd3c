//! Page-locked host memory, which the GPU's copy engines reach directly.

use std::ffi::c_void;
use std::ops::Range;
use std::{ptr, slice};

use cudarc::driver::CudaContext;
use cudarc::driver::sys;

use super::call::{allocating, call};
use super::capture::OutsideCapture;
use super::context::enter;
use crate::error::Result;

/// Zeroed, page-aligned memory that every context sees as pinned. Its owner drops it while its context lives.
pub(crate) struct Pages {
    start: *mut c_void,
    bytes: usize,
}

// SAFETY: it owns its memory, as a `Box<[u8]>` does.
unsafe impl Send for Pages {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pages {}

impl Pages {
    pub fn new(context: &CudaContext, bytes: usize) -> Result<Self> {
        enter(context)?;
        let (mut start, _outside) = (ptr::null_mut(), OutsideCapture::enter());
        // SAFETY: the out-pointer is valid. At least one byte is asked for, so that the result is never null.
        allocating(bytes, unsafe {
            call!(cuMemHostAlloc(&mut start, bytes.max(1), sys::CU_MEMHOSTALLOC_PORTABLE))
        })?;
        // SAFETY: the memory is new, and that long.
        unsafe { start.write_bytes(0, bytes) };
        Ok(Self { start, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the memory is initialized, and its owner lends it only while no copy is queued on it.
        unsafe { slice::from_raw_parts(self.start.cast(), self.bytes) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and all of it is borrowed.
        unsafe { self.part(0..self.bytes) }
    }

    /// # Safety
    ///
    /// Nothing else uses that range while the result lives.
    #[allow(clippy::mut_from_ref, reason = "threads share the pages, and each has its own range")]
    pub unsafe fn part(&self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.bytes);
        // SAFETY: the range is initialized memory of ours, and the caller keeps it exclusive.
        unsafe { slice::from_raw_parts_mut(self.start.cast::<u8>().wrapping_add(range.start), range.len()) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let _outside = OutsideCapture::enter();
        // SAFETY: this is the only owner, and no copy is queued on it.
        unsafe { sys::cuMemFreeHost(self.start) };
    }
}
