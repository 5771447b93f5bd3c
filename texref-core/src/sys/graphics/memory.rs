//! Memory of a graphics API, with a mip chain laid over it.

use std::ptr;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{
    self, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st__bindgen_ty_1 as Handle,
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC, CUexternalMemory, CUexternalMemoryHandleType as Kind,
    CUmipmappedArray,
};

use super::handle::{Exported, lend, refused};
use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::plan::extent::ArrayPlan;
use crate::sys::backing::array_descriptor;
use crate::sys::call::call;
use crate::sys::capture::OutsideCapture;
use crate::sys::context::enter;
use crate::sys::convert::bits;

/// How an image lies in its memory.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub memory_size: u64,
    pub offset: u64,
    pub is_dedicated: bool,
    pub is_color_attachment: bool,
}

/// Its owner drops it with its context current, once no work uses it.
pub(crate) struct ImportedChain {
    memory: CUexternalMemory,
    /// Null only while it is being made.
    chain: CUmipmappedArray,
}

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for ImportedChain {}

impl ImportedChain {
    /// # Safety
    ///
    /// If Vulkan exported the handle, it is that of memory which holds such an image, so placed.
    pub unsafe fn new(
        context: &CudaContext,
        handle: impl Exported,
        plan: &ArrayPlan,
        Placement { memory_size: size, offset, is_dedicated, is_color_attachment }: Placement,
    ) -> Result<Self> {
        let mut image = CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC {
            offset,
            arrayDesc: array_descriptor(plan)?,
            numLevels: plan.levels.unwrap_or(1) as u32,
            reserved: [0; 16],
        };
        image.arrayDesc.Flags |= bits([(is_color_attachment, sys::CUDA_ARRAY3D_COLOR_ATTACHMENT)]);
        enter(context)?;
        let (mut memory, _outside) = (ptr::null_mut(), OutsideCapture::enter());
        lend(handle, |raw| {
            let (type_, handle) = to_driver(raw);
            let flags = bits([(is_dedicated, sys::CUDA_EXTERNAL_MEMORY_DEDICATED)]);
            let descriptor =
                CUDA_EXTERNAL_MEMORY_HANDLE_DESC { type_, handle, size, flags, reserved: [0; 16] };
            // SAFETY: the handle is open, both pointers are valid, and the context is current.
            unsafe { call!(cuImportExternalMemory(&mut memory, &descriptor)) }
                .map_err(|error| refused(error, |code| SharingError::MemoryRefused { size, code }))
        })?;
        let (mut imported, mut chain) = (Self { memory, chain: ptr::null_mut() }, ptr::null_mut());
        // SAFETY: the memory was just imported, and the caller vouches for the image.
        unsafe { call!(cuExternalMemoryGetMappedMipmappedArray(&mut chain, memory, &image)) }
            .map_err(|error| refused(error, |code| SharingError::ImageRefused { offset, size, code }))?;
        imported.chain = chain;
        Ok(imported)
    }

    pub fn chain(&self) -> CUmipmappedArray {
        self.chain
    }
}

impl Drop for ImportedChain {
    fn drop(&mut self) {
        if !self.chain.is_null() {
            // SAFETY: this is the only owner, and it is dropped with its context current, after its uses.
            unsafe { sys::cuMipmappedArrayDestroy(self.chain) };
        }
        // SAFETY: as above, and nothing lies over the memory any more.
        unsafe { sys::cuDestroyExternalMemory(self.memory) };
    }
}

#[cfg(unix)]
fn to_driver(fd: std::os::fd::RawFd) -> (Kind, Handle) {
    (Kind::CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, Handle { fd })
}

#[cfg(windows)]
fn to_driver(handle: std::os::windows::io::RawHandle) -> (Kind, Handle) {
    let win32 =
        sys::CUDA_EXTERNAL_MEMORY_HANDLE_DESC_st__bindgen_ty_1__bindgen_ty_1 { handle, name: ptr::null() };
    (Kind::CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32, Handle { win32 })
}
