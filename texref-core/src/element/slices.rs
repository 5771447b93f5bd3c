//! Device slices of any plain data.

use std::any::type_name;
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaStream};
use texref_types::device::DeviceSpan;

use crate::error::Result;
use crate::error::element::KernelError;
use crate::kernel::launch::Argument;

/// Copies plain data to a new device slice. Unlike cudarc's `clone_htod`, it needs no `unsafe impl` for a struct.
pub fn upload<T: Pod>(stream: &Arc<CudaStream>, elements: &[T]) -> Result<CudaSlice<T>> {
    let bytes: &[u8] = bytemuck::cast_slice(elements);
    // SAFETY: the copy below writes every byte.
    let address = unsafe { stream.alloc::<u8>(bytes.len()) }?.leak();
    // SAFETY: it is an allocation of this stream's, with room for the elements, which any bytes are.
    let mut slice = unsafe { stream.upgrade_device_ptr::<T>(address, elements.len()) };
    // SAFETY: any bytes are a `T`.
    let mut target = unsafe { slice.transmute_mut::<u8>(bytes.len()) }.expect("it has that many bytes");
    stream.memcpy_htod(bytes, &mut target)?;
    Ok(slice)
}

/// Copies a device slice of plain data to the host, after the work that writes it.
pub fn download<T: Pod>(stream: &Arc<CudaStream>, slice: &CudaSlice<T>) -> Result<Vec<T>> {
    let mut elements = bytemuck::zeroed_vec(slice.len());
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut elements);
    // SAFETY: a `T` has no padding.
    let source = unsafe { slice.transmute::<u8>(bytes.len()) }.expect("it has that many bytes");
    stream.memcpy_dtoh(&source, bytes)?;
    Ok(elements)
}

/// What the kernel receives for a slice of `T`, which has a size.
#[inline]
pub fn span_of<T>(slice: &Argument<'_>) -> Result<DeviceSpan> {
    let (length, alignment) = (slice.device.bytes() / size_of::<T>(), align_of::<T>());
    // An empty slice may have no address, which a slice of Rust's must.
    let address = if length == 0 { alignment as u64 } else { slice.device.handle };
    match address as usize % alignment {
        0 => Ok(DeviceSpan { address, length: length as u64 }),
        excess => Err(KernelError::Misaligned { element: type_name::<T>(), alignment, excess }.into()),
    }
}
