//! Whether two APIs run on the same GPU.

use cudarc::driver::CudaContext;

use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::sys::graphics::handle;

/// The UUID of the context's GPU. Choose the Vulkan device whose `deviceUUID` is the same.
#[doc(alias = "cuDeviceGetUuid")]
pub fn device_uuid(context: &CudaContext) -> Result<[u8; 16]> {
    handle::device_uuid(context)
}

/// Refuses a context on another GPU than the one with that UUID.
pub(super) fn check(context: &CudaContext, graphics: [u8; 16]) -> Result<()> {
    let cuda = device_uuid(context)?;
    if cuda == graphics { Ok(()) } else { Err(SharingError::OtherGpu { graphics, cuda }.into()) }
}
