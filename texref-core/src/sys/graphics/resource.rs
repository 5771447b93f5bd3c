//! A texture of OpenGL or Direct3D 11 that is registered with the driver.

use std::ptr;

use cudarc::driver::sys::{self, CUgraphicsResource, CUmipmappedArray, CUresult};
use cudarc::driver::{CudaContext, CudaStream};

use crate::error::sharing::SharingError;
use crate::error::{Error, Result};
use crate::sys::call::call;
use crate::sys::capture::OutsideCapture;
use crate::sys::{context, stream};

/// Dropping it leaves the resource registered.
pub(crate) struct Registered(CUgraphicsResource);

impl Registered {
    /// # Safety
    ///
    /// The resource stays registered while this is used, and nothing else maps it.
    pub unsafe fn new(resource: CUgraphicsResource) -> Self {
        Self(resource)
    }

    /// Orders `stream` after the graphics API's work.
    pub fn map(&mut self, stream: &CudaStream) -> Result<()> {
        let (stream, _outside) = (stream::enter(stream)?, OutsideCapture::enter());
        // SAFETY: the resource is registered, and the stream is alive.
        unsafe { call!(cuGraphicsMapResources(1, &mut self.0, stream)) }.map_err(explain)
    }

    /// Orders the graphics API's work after `stream`.
    pub fn unmap(&mut self, stream: &CudaStream) -> Result<()> {
        let (stream, _outside) = (stream::enter(stream)?, OutsideCapture::enter());
        // SAFETY: as for `map`.
        unsafe { call!(cuGraphicsUnmapResources(1, &mut self.0, stream)) }.map_err(explain)
    }

    /// Its texels until it is unmapped. Each mapping may give another handle.
    pub fn mapped_chain(&self) -> Result<CUmipmappedArray> {
        let mut chain = ptr::null_mut();
        // SAFETY: the resource is registered, and the out-pointer is valid.
        unsafe { call!(cuGraphicsResourceGetMappedMipmappedArray(&mut chain, self.0)) }.map_err(explain)?;
        Ok(chain)
    }

    /// # Safety
    ///
    /// It is of that context and not mapped, and nothing uses it afterwards.
    pub unsafe fn unregister(&mut self, context: &CudaContext) {
        // It fails only once the driver has shut down, and that has freed everything.
        let (_, _outside) = (context::enter(context), OutsideCapture::enter());
        // SAFETY: the caller vouches for the resource.
        unsafe { sys::cuGraphicsUnregisterResource(self.0) };
    }
}

fn explain(error: Error) -> Error {
    match error {
        Error::Driver { code: CUresult::CUDA_ERROR_NOT_MAPPED_AS_ARRAY, .. } => {
            SharingError::NotAnImage.into()
        }
        Error::Driver { code: CUresult::CUDA_ERROR_INVALID_GRAPHICS_CONTEXT, .. } => {
            SharingError::NoGraphicsContext.into()
        }
        error => error,
    }
}
