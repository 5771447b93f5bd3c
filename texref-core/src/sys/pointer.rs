//! What the driver knows of an address.

use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUpointer_attribute::*;
use cudarc::driver::sys::{CUdeviceptr, CUpointer_attribute};

use super::call::call;
use super::context::enter;
use crate::error::Result;

/// Whether the driver knows this memory, as it does pinned and managed memory, and so copies it at full speed.
pub(crate) fn is_registered(context: &CudaContext, bytes: &[u8]) -> bool {
    let address = bytes.as_ptr().addr() as CUdeviceptr;
    // SAFETY: that attribute is an `unsigned int`.
    unsafe { attribute::<u32>(context, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) }
        .is_ok_and(|kind| kind != 0)
}

/// A number that no other allocation of this process has had.
#[inline]
pub(crate) fn allocation_id(context: &CudaContext, address: CUdeviceptr) -> Result<u64> {
    // SAFETY: that attribute is an `unsigned long long`.
    unsafe { attribute(context, CU_POINTER_ATTRIBUTE_BUFFER_ID, address) }
}

/// It is 0 for unknown memory, which the singular call would refuse.
///
/// # Safety
///
/// The attribute is a `T`.
#[inline]
unsafe fn attribute<T: Default>(
    context: &CudaContext,
    mut which: CUpointer_attribute,
    address: CUdeviceptr,
) -> Result<T> {
    enter(context)?;
    let mut value = T::default();
    let mut result = (&raw mut value).cast();
    // SAFETY: there is one attribute, and room for it.
    unsafe { call!(cuPointerGetAttributes(1, &mut which, &mut result, address)) }.map(|()| value)
}
