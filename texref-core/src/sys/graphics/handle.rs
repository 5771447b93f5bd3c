//! What the system exports memory and semaphores as: a file descriptor, or a Windows handle.

use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUresult::{self, *};

pub(crate) use self::system::*;
use crate::error::sharing::SharingError;
use crate::error::{Error, Result};

#[cfg(unix)]
mod system {
    pub(crate) use std::os::fd::AsFd as Exported;
    use std::os::fd::{AsRawFd, RawFd};

    use crate::error::Result;
    use crate::error::sharing::SharingError;

    /// Runs an import. The driver takes over a descriptor if that succeeds, so it is given a duplicate.
    pub(crate) fn lend(handle: impl Exported, import: impl FnOnce(RawFd) -> Result<()>) -> Result<()> {
        let duplicate = handle.as_fd().try_clone_to_owned();
        let duplicate =
            duplicate.map_err(|error| SharingError::NotDuplicated { reason: error.to_string() })?;
        import(duplicate.as_raw_fd()).map(|()| std::mem::forget(duplicate))
    }
}

#[cfg(windows)]
mod system {
    pub(crate) use std::os::windows::io::AsHandle as Exported;
    use std::os::windows::io::{AsRawHandle, RawHandle};

    use crate::error::Result;

    /// Runs an import. The driver never takes over a handle.
    pub(crate) fn lend(handle: impl Exported, import: impl FnOnce(RawHandle) -> Result<()>) -> Result<()> {
        import(handle.as_handle().as_raw_handle())
    }
}

/// Rewords the codes with which the driver refuses what it is to import. Others tell of an earlier fault.
pub(super) fn refused(error: Error, refusal: impl FnOnce(CUresult) -> SharingError) -> Error {
    match error {
        Error::Driver {
            code:
                code @ (CUDA_ERROR_INVALID_VALUE
                | CUDA_ERROR_INVALID_HANDLE
                | CUDA_ERROR_OPERATING_SYSTEM
                | CUDA_ERROR_NOT_SUPPORTED
                | CUDA_ERROR_UNKNOWN),
            ..
        } => refusal(code).into(),
        error => error,
    }
}

/// What Vulkan reports as the `deviceUUID` of the context's GPU.
pub(crate) fn device_uuid(context: &CudaContext) -> Result<[u8; 16]> {
    Ok(bytemuck::cast(cudarc::driver::result::device::get_uuid(context.cu_device())?.bytes))
}
