//! What the driver knows of an address.

use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUpointer_attribute::*;
use cudarc::driver::sys::{CUdeviceptr, CUmemorytype, CUpointer_attribute};

use super::call::call;
use super::context::enter;
use crate::error::Result;
use crate::plan::foreign::AddressRange;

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

/// The allocation that holds an address, or `None` if the driver knows of none.
pub(crate) fn range_of(context: &CudaContext, address: CUdeviceptr) -> Result<Option<AddressRange>> {
    enter(context)?;
    let mut which = [
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
    ];
    let (mut kind, mut is_managed, mut ordinal, mut start, mut bytes) = (0_u32, 0_u32, 0_u32, 0_u64, 0_usize);
    let mut results = [
        (&raw mut kind).cast(),
        (&raw mut is_managed).cast(),
        (&raw mut ordinal).cast(),
        (&raw mut start).cast(),
        (&raw mut bytes).cast(),
    ];
    // SAFETY: each attribute has room for its type.
    unsafe {
        call!(cuPointerGetAttributes(which.len() as u32, which.as_mut_ptr(), results.as_mut_ptr(), address))
    }?;
    let is_on_device = kind == CUmemorytype::CU_MEMORYTYPE_DEVICE as u32 && is_managed == 0;
    Ok((kind != 0).then_some(AddressRange { start, bytes, device: is_on_device.then_some(ordinal as usize) }))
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
