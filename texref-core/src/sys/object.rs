//! Texture objects and surface objects.

use std::{mem, ptr};

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{self, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUresourcetype};

use super::call::call;
use super::capture::OutsideCapture;
use super::context::enter;
use super::convert;
use super::sampler::{sampler_from_driver, sampler_to_driver};
use crate::error::Result;
use crate::plan::sampler_state::{Resource, SamplerState};

/// A driver object. Its owner drops it with its context current, once no kernel uses it.
pub(crate) enum Object {
    Texture(u64),
    Surface(u64),
}

impl Object {
    /// Makes a texture object, or without a sampler a surface object.
    ///
    /// # Safety
    ///
    /// The resource is live memory of that context.
    pub(crate) unsafe fn new(
        context: &CudaContext,
        resource: Resource,
        sampler: Option<&SamplerState>,
    ) -> Result<Self> {
        enter(context)?;
        let (mut handle, resource, _outside) = (0, resource_to_driver(resource)?, OutsideCapture::enter());
        if let Some(sampler) = sampler {
            // SAFETY: the caller vouches for the resource, and the resource view is optional.
            unsafe {
                call!(cuTexObjectCreate(&mut handle, &resource, &sampler_to_driver(sampler), ptr::null()))
            }?;
            Ok(Self::Texture(handle))
        } else {
            // SAFETY: the caller vouches for the resource.
            unsafe { call!(cuSurfObjectCreate(&mut handle, &resource)) }?;
            Ok(Self::Surface(handle))
        }
    }

    pub fn handle(&self) -> u64 {
        let (Self::Texture(handle) | Self::Surface(handle)) = *self;
        handle
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        let _outside = OutsideCapture::enter();
        match *self {
            // SAFETY: the handle is alive, and this is its only owner.
            Self::Texture(handle) => unsafe { sys::cuTexObjectDestroy(handle) },
            // SAFETY: as above.
            Self::Surface(handle) => unsafe { sys::cuSurfObjectDestroy(handle) },
        };
    }
}

/// Reads back the memory of a texture object.
///
/// # Safety
///
/// The object is alive, and of that context.
pub(crate) unsafe fn texture_resource(context: &CudaContext, handle: u64) -> Result<Resource> {
    enter(context)?;
    let mut desc = blank_resource();
    // SAFETY: the caller vouches for the object, and the out-pointer is valid.
    unsafe { call!(cuTexObjectGetResourceDesc(&mut desc, handle)) }?;
    resource_from_driver(&desc)
}

/// Reads back the memory of a surface object.
///
/// # Safety
///
/// The object is alive, and of that context.
pub(crate) unsafe fn surface_resource(context: &CudaContext, handle: u64) -> Result<Resource> {
    enter(context)?;
    let mut desc = blank_resource();
    // SAFETY: the caller vouches for the object, and the out-pointer is valid.
    unsafe { call!(cuSurfObjectGetResourceDesc(&mut desc, handle)) }?;
    resource_from_driver(&desc)
}

/// Reads back the sampler of a texture object.
///
/// # Safety
///
/// The object is alive, and of that context.
pub(crate) unsafe fn texture_sampler(context: &CudaContext, handle: u64) -> Result<SamplerState> {
    enter(context)?;
    // SAFETY: every field is a number, or an enum with a variant 0.
    let mut desc: CUDA_TEXTURE_DESC = unsafe { mem::zeroed() };
    // SAFETY: the caller vouches for the object, and the out-pointer is valid.
    unsafe { call!(cuTexObjectGetTextureDesc(&mut desc, handle)) }?;
    Ok(sampler_from_driver(&desc))
}

/// A descriptor whose flags and reserved bytes are zero, as the driver requires.
fn blank_resource() -> CUDA_RESOURCE_DESC {
    // SAFETY: it is an enum with a variant 0, a union and a number.
    unsafe { mem::zeroed() }
}

pub(super) fn resource_to_driver(resource: Resource) -> Result<CUDA_RESOURCE_DESC> {
    let mut desc = blank_resource();
    desc.resType = match resource {
        Resource::Array(handle) => {
            desc.res.array.hArray = handle;
            CUresourcetype::CU_RESOURCE_TYPE_ARRAY
        }
        Resource::MipmappedArray(handle) => {
            desc.res.mipmap.hMipmappedArray = handle;
            CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY
        }
        Resource::Linear { address, format, bytes } => {
            desc.res.linear.devPtr = address;
            desc.res.linear.format = convert::scalar_to_driver(format)?;
            desc.res.linear.numChannels = format.channels() as u32;
            desc.res.linear.sizeInBytes = bytes;
            CUresourcetype::CU_RESOURCE_TYPE_LINEAR
        }
        Resource::Pitched { address, format, extent: [width, height], pitch } => {
            desc.res.pitch2D.devPtr = address;
            desc.res.pitch2D.format = convert::scalar_to_driver(format)?;
            desc.res.pitch2D.numChannels = format.channels() as u32;
            desc.res.pitch2D.width = width;
            desc.res.pitch2D.height = height;
            desc.res.pitch2D.pitchInBytes = pitch;
            CUresourcetype::CU_RESOURCE_TYPE_PITCH2D
        }
    };
    Ok(desc)
}

fn resource_from_driver(desc: &CUDA_RESOURCE_DESC) -> Result<Resource> {
    let format = |scalar, channels| convert::DriverFormat(scalar as u32).texels(channels);
    Ok(match desc.resType {
        // SAFETY: `resType` names the member that the driver filled.
        CUresourcetype::CU_RESOURCE_TYPE_ARRAY => Resource::Array(unsafe { desc.res.array }.hArray),
        CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
            // SAFETY: as above.
            Resource::MipmappedArray(unsafe { desc.res.mipmap }.hMipmappedArray)
        }
        CUresourcetype::CU_RESOURCE_TYPE_LINEAR => {
            // SAFETY: as above.
            let linear = unsafe { desc.res.linear };
            let format = format(linear.format, linear.numChannels)?;
            Resource::Linear { address: linear.devPtr, format, bytes: linear.sizeInBytes }
        }
        CUresourcetype::CU_RESOURCE_TYPE_PITCH2D => {
            // SAFETY: as above.
            let rows = unsafe { desc.res.pitch2D };
            let (format, extent) = (format(rows.format, rows.numChannels)?, [rows.width, rows.height]);
            Resource::Pitched { address: rows.devPtr, format, extent, pitch: rows.pitchInBytes }
        }
    })
}
