//! A timeline semaphore of a graphics API.

use std::{mem, ptr};

use cudarc::driver::sys::{
    self, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC,
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st__bindgen_ty_1 as Handle, CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS,
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, CUexternalSemaphore, CUexternalSemaphoreHandleType as Kind,
};
use cudarc::driver::{CudaContext, CudaStream};

use super::handle::{Exported, lend, refused};
use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::sys::call::call;
use crate::sys::capture::OutsideCapture;
use crate::sys::{context, stream};

/// Its owner drops it with its context current, once its waits and signals are done.
pub(crate) struct Timeline(CUexternalSemaphore);

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Timeline {}
// SAFETY: as for `Send`.
unsafe impl Sync for Timeline {}

impl Timeline {
    /// # Safety
    ///
    /// If Vulkan exported the handle, it is a timeline semaphore's.
    pub unsafe fn import(context: &CudaContext, handle: impl Exported) -> Result<Self> {
        context::enter(context)?;
        let (mut semaphore, _outside) = (ptr::null_mut(), OutsideCapture::enter());
        lend(handle, |raw| {
            let (type_, handle) = to_driver(raw);
            let descriptor =
                CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC { type_, handle, flags: 0, reserved: [0; 16] };
            // SAFETY: the handle is open, both pointers are valid, and the context is current.
            unsafe { call!(cuImportExternalSemaphore(&mut semaphore, &descriptor)) }
                .map_err(|error| refused(error, |code| SharingError::SemaphoreRefused { code }))
        })?;
        Ok(Self(semaphore))
    }

    pub fn wait(&self, stream: &CudaStream, value: u64) -> Result<()> {
        // SAFETY: it is made of numbers and a pointer, and the driver wants those that it does not read to be 0.
        let mut wait: CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS = unsafe { mem::zeroed() };
        wait.params.fence.value = value;
        let stream = stream::enter(stream)?;
        // SAFETY: the semaphore and the stream are alive, and each list has one element.
        unsafe { call!(cuWaitExternalSemaphoresAsync(&self.0, &wait, 1, stream)) }
    }

    pub fn signal(&self, stream: &CudaStream, value: u64) -> Result<()> {
        // SAFETY: as for a wait.
        let mut signal: CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS = unsafe { mem::zeroed() };
        signal.params.fence.value = value;
        let stream = stream::enter(stream)?;
        // SAFETY: as for a wait.
        unsafe { call!(cuSignalExternalSemaphoresAsync(&self.0, &signal, 1, stream)) }
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and it is dropped with its context current, after its uses.
        unsafe { sys::cuDestroyExternalSemaphore(self.0) };
    }
}

#[cfg(unix)]
fn to_driver(fd: std::os::fd::RawFd) -> (Kind, Handle) {
    (Kind::CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD, Handle { fd })
}

#[cfg(windows)]
fn to_driver(handle: std::os::windows::io::RawHandle) -> (Kind, Handle) {
    let win32 =
        sys::CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC_st__bindgen_ty_1__bindgen_ty_1 { handle, name: ptr::null() };
    (Kind::CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32, Handle { win32 })
}
