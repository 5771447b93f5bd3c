//! The device memory behind storage: arrays, mip chains and linear memory.

use std::{mem, ptr};

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{
    self, CUDA_ARRAY3D_DESCRIPTOR, CUDA_RESOURCE_VIEW_DESC, CUDA_TEXTURE_DESC, CUarray, CUdeviceptr,
    CUmipmappedArray, CUresourceViewFormat, CUresult,
};
use texref_types::{ShapeKind, Size};

use super::call::{allocating, call, none_on};
use super::capture::OutsideCapture;
use super::context::enter;
use super::convert::{self, DriverFormat};
use super::object::{Object, resource_to_driver};
use crate::error::{Error, Result};
use crate::plan::extent::{self, ArrayPlan};
use crate::plan::memory_request::MemoryRequest;
use crate::plan::sampler_state::Resource;

/// The driver's names for some memory.
pub(crate) enum Handles {
    Array(CUarray),
    /// The chain owns its levels.
    Chain(CUmipmappedArray, Vec<CUarray>),
    Rows {
        address: CUdeviceptr,
        pitch: usize,
    },
}

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Handles {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handles {}

/// Its owner drops it with its context current, once no work uses it.
pub(crate) struct Backing {
    pub handles: Handles,
    /// Whether other code made it, and will free it.
    pub is_foreign: bool,
}

impl Backing {
    pub fn new(context: &CudaContext, request: &MemoryRequest) -> Result<Self> {
        match *request {
            MemoryRequest::Array(ref plan) => Self::array(context, plan),
            MemoryRequest::Pitched { row_bytes, rows } => Self::pitched(context, row_bytes, rows),
            MemoryRequest::Packed(size) => Self::packed(context, size),
        }
    }

    fn own(handles: Handles) -> Self {
        Self { handles, is_foreign: false }
    }

    pub fn foreign(handles: Handles) -> Self {
        Self { handles, is_foreign: true }
    }

    #[inline]
    pub fn levels(&self) -> usize {
        if let Handles::Chain(_, arrays) = &self.handles { arrays.len() } else { 1 }
    }

    /// The driver would cut short a chain of too many levels, and then this fails.
    fn array(context: &CudaContext, plan: &ArrayPlan) -> Result<Self> {
        let bytes = extent::packed_bytes(plan.format.elements(plan.size), plan.format.size())?;
        enter(context)?;
        let (descriptor, _outside) = (array_descriptor(plan)?, OutsideCapture::enter());
        let Some(levels) = plan.levels else {
            let mut array = ptr::null_mut();
            // SAFETY: both pointers are valid, and the context is current.
            allocating(bytes, unsafe { call!(cuArray3DCreate_v2(&mut array, &descriptor)) })?;
            return Ok(Self::own(Handles::Array(array)));
        };
        let mut chain = ptr::null_mut();
        // SAFETY: as above.
        allocating(bytes, unsafe { call!(cuMipmappedArrayCreate(&mut chain, &descriptor, levels as u32)) })?;
        let mut backing = Self::own(Handles::Chain(chain, Vec::new()));
        // SAFETY: the chain is alive.
        let arrays = (0..levels).map(|level| unsafe { level_of(chain, level) }).collect::<Result<_>>()?;
        backing.handles = Handles::Chain(chain, arrays);
        Ok(backing)
    }

    fn pitched(context: &CudaContext, row_bytes: usize, rows: usize) -> Result<Self> {
        let bytes = extent::packed_bytes([row_bytes, rows, 1], 1)?;
        enter(context)?;
        let (mut address, mut pitch, _outside) = (0, 0, OutsideCapture::enter());
        // SAFETY: the out-pointers are valid, and 16 is one of the three access sizes that the driver takes.
        allocating(bytes, unsafe {
            call!(cuMemAllocPitch_v2(&mut address, &mut pitch, row_bytes, rows, 16))
        })?;
        Ok(Self::own(Handles::Rows { address, pitch }))
    }

    fn packed(context: &CudaContext, size: Size) -> Result<Self> {
        let bytes = extent::packed_bytes(size, 1)?;
        enter(context)?;
        let (mut address, _outside) = (0, OutsideCapture::enter());
        // SAFETY: the out-pointer is valid, and the context is current.
        allocating(bytes, unsafe { call!(cuMemAlloc_v2(&mut address, bytes)) })?;
        Ok(Self::own(Handles::Rows { address, pitch: size[0] }))
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        match self.handles {
            _ if self.is_foreign => return,
            // SAFETY: this is the only owner, and it is dropped with its context current, after its uses.
            Handles::Array(array) => unsafe { sys::cuArrayDestroy(array) },
            // SAFETY: as above.
            Handles::Chain(chain, _) => unsafe { sys::cuMipmappedArrayDestroy(chain) },
            // SAFETY: as above.
            Handles::Rows { address, .. } => unsafe { sys::cuMemFree_v2(address) },
        };
    }
}

/// The driver tells shapes apart by flags, and by zeros on the axes that a shape lacks.
pub(crate) fn array_descriptor(plan: &ArrayPlan) -> Result<CUDA_ARRAY3D_DESCRIPTOR> {
    let &ArrayPlan { format, shape, size: [width, height, depth], usage, .. } = plan;
    Ok(CUDA_ARRAY3D_DESCRIPTOR {
        Width: width,
        Height: if shape.rank() == 1 { 0 } else { height },
        Depth: if matches!(shape, ShapeKind::D1 | ShapeKind::D2) { 0 } else { depth },
        Format: convert::scalar_to_driver(format)?,
        NumChannels: convert::channels_to_driver(format),
        Flags: convert::bits([
            (shape.is_layered(), sys::CUDA_ARRAY3D_LAYERED),
            (shape.is_cube(), sys::CUDA_ARRAY3D_CUBEMAP),
            (usage.load_store, sys::CUDA_ARRAY3D_SURFACE_LDST),
            (usage.gather, sys::CUDA_ARRAY3D_TEXTURE_GATHER),
        ]),
    })
}

/// # Safety
///
/// The chain is alive, and its context is current.
unsafe fn level_of(chain: CUmipmappedArray, level: usize) -> Result<CUarray> {
    let mut array = ptr::null_mut();
    // SAFETY: the caller vouches for the chain, and the out-pointer is valid.
    unsafe { call!(cuMipmappedArrayGetLevel(&mut array, chain, level as u32)) }.map(|()| array)
}

/// A chain's arrays, of which there is at least one. The driver tells their number only by refusing the next.
///
/// # Safety
///
/// The chain is alive, and of that context.
pub(crate) unsafe fn levels_of(context: &CudaContext, chain: CUmipmappedArray) -> Result<Vec<CUarray>> {
    enter(context)?;
    // SAFETY: the caller vouches for the chain.
    let array = |level| unsafe { level_of(chain, level) };
    let mut arrays = vec![array(0)?];
    while let Some(next) = none_on(CUresult::CUDA_ERROR_INVALID_VALUE, array(arrays.len()))? {
        arrays.push(next);
    }
    Ok(arrays)
}

/// One plane of an array of video, which owns it.
///
/// # Safety
///
/// The array is alive, and of that context.
pub(crate) unsafe fn plane_of(context: &CudaContext, array: CUarray, plane: usize) -> Result<CUarray> {
    enter(context)?;
    let mut found = ptr::null_mut();
    // SAFETY: the caller vouches for the array, and the out-pointer is valid.
    unsafe { call!(cuArrayGetPlane(&mut found, array, plane as u32)) }.map(|()| found)
}

/// A `CUDA_ARRAY3D_DESCRIPTOR` that can hold any format.
#[repr(C)]
pub(crate) struct Description {
    /// With zeros on the axes that the array lacks.
    pub size: Size,
    pub format: DriverFormat,
    pub channels: u32,
    pub flags: u32,
}
static_assertions::assert_eq_size!(Description, CUDA_ARRAY3D_DESCRIPTOR);

/// # Safety
///
/// The array is alive, and of that context.
pub(crate) unsafe fn describe(context: &CudaContext, array: CUarray) -> Result<Description> {
    enter(context)?;
    let mut found = Description { size: [0; 3], format: DriverFormat(0), channels: 0, flags: 0 };
    // SAFETY: the caller vouches for the array, and the out-pointer has the layout of the driver's descriptor.
    unsafe { call!(cuArray3DGetDescriptor_v2((&raw mut found).cast(), array)) }.map(|()| found)
}

/// Whether the driver shows that an array is no level of a longer chain. Its descriptor does not say, but only a
/// mipmapped resource may be viewed with a second level. It allows no view of a compressed array.
///
/// # Safety
///
/// The array is alive, is of that context, and is what `plan` describes.
pub(crate) unsafe fn is_outside_any_chain(
    context: &CudaContext,
    array: CUarray,
    plan: &ArrayPlan,
) -> Result<bool> {
    use CUresourceViewFormat::*;

    // A view may have any format of the stored size.
    let format = match plan.format.size() {
        1 => CU_RES_VIEW_FORMAT_UINT_1X8,
        2 => CU_RES_VIEW_FORMAT_UINT_1X16,
        4 => CU_RES_VIEW_FORMAT_UINT_1X32,
        8 => CU_RES_VIEW_FORMAT_UINT_2X32,
        _ => CU_RES_VIEW_FORMAT_UINT_4X32,
    };
    let CUDA_ARRAY3D_DESCRIPTOR { Width: width, Height: height, Depth: depth, .. } = array_descriptor(plan)?;
    // SAFETY: every field is a number, or an enum with a variant 0.
    let (sampler, blank): (CUDA_TEXTURE_DESC, CUDA_RESOURCE_VIEW_DESC) = unsafe { mem::zeroed() };
    enter(context)?;
    let (resource, _outside) = (resource_to_driver(Resource::Array(array))?, OutsideCapture::enter());
    let has_level = |level| -> Result<bool, Error> {
        let (mut handle, view) =
            (0, CUDA_RESOURCE_VIEW_DESC { format, width, height, depth, lastMipmapLevel: level, ..blank });
        // SAFETY: the caller vouches for the array, and the pointers are valid.
        let made = unsafe { call!(cuTexObjectCreate(&mut handle, &resource, &sampler, &view)) };
        Ok(none_on(CUresult::CUDA_ERROR_INVALID_VALUE, made)?.map(|()| Object::Texture(handle)).is_some())
    };
    Ok(has_level(0)? && !has_level(1)?)
}
