//! Linear memory that other code made.

use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaContext, CudaSlice, CudaStream};
use texref_types::rules::Regroups;
use texref_types::rules::kind::LinearMemory;
use texref_types::{Buffer, DeviceHandle, Texel};

use super::foreign::{over_slice, with_owner};
use super::refusal::NotConverted;
use super::sides::FlatMemory;
use super::texels::{Held, Texels, owns_texels};
use super::traits::Storage;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::owned_slice;
use crate::plan::foreign::Rows;
use crate::plan::linear;
use crate::typed::view::pointer::PitchedPointer;

/// Linear memory that other code made, such as a tensor's, with its owner inside.
///
/// It stands where a `CudaSlice` does: as a [`Buffer`]'s storage, as a kernel's `&[T]` or `&mut [T]`, and as the flat
/// side of a copy. It is also storage as an array is, so owned textures and tables take it, and it has the methods of
/// [`Texels`]. It holds less than 2 GiB.
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let weights = CudaLinear::<[f32; 4]>::from_device_slice(stream.alloc_zeros::<f32>(4096)?)?;
/// let table = TextureBuilder::<[f32; 4], Buffer>::new().owned(weights)?;
/// let floats = table.into_storage().into_device_slice::<f32>()?;
/// # Ok::<(), Error>(())
/// ```
pub struct CudaLinear<T>(Held<T, Buffer, LinearMemory>);

owns_texels!([T] CudaLinear<T> => T, Buffer, LinearMemory);

#[diagnostic::do_not_recommend]
impl<T> FlatMemory for CudaLinear<T> {}

impl<T> CudaLinear<T> {
    /// The address of the first texel. [`lend_to`](Texels::lend_to) orders work that is queued through it.
    pub fn cu_device_ptr(&self) -> CUdeviceptr {
        self.device().handle
    }

    /// The memory as the `const T*` argument of cudarc's launches on `stream`.
    pub fn pointer<'a>(&'a self, stream: &'a Arc<CudaStream>) -> Result<PitchedPointer<'a, T>> {
        PitchedPointer::new(stream, Self::source(self), self.device(), self.area().bytes())
    }

    /// The memory as the `T*` argument of cudarc's launches on `stream`.
    pub fn pointer_mut<'a>(&'a mut self, stream: &'a Arc<CudaStream>) -> Result<PitchedPointer<'a, T, true>> {
        PitchedPointer::new(stream, Self::source(self), self.device(), self.area().bytes())
    }

    /// What a kernel receives for it.
    #[inline]
    pub(crate) fn device(&self) -> DeviceHandle {
        let (handle, bytes) = self.allocation.rows().expect("the kind is `LinearMemory`");
        DeviceHandle { handle, ..DeviceHandle::default() }.with_bytes(bytes)
    }

    pub(crate) fn new(allocation: Allocation) -> Self {
        Self(Held::new(Arc::new(allocation), 0))
    }
}

#[allow(clippy::result_large_err, reason = "an error gives back what the call took")]
impl<T> CudaLinear<T> {
    /// Uses `length` texels that other code allocated, with an `owner` as [`CudaPitched::from_raw`](crate::CudaPitched::from_raw) takes one.
    ///
    /// # Safety
    ///
    /// As for that.
    pub unsafe fn from_raw<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        address: CUdeviceptr,
        length: usize,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>>
    where
        T: Texel,
    {
        // SAFETY: the caller promises the same.
        let wrap =
            |context| unsafe { Allocation::foreign_rows(context, address, Rows::buffer(T::FORMAT, length)?) };
        with_owner(context, owner, wrap).map(Self::new)
    }

    /// Like [`CudaPitched::from_device_slice`](crate::CudaPitched::from_device_slice), for the whole slice.
    pub fn from_device_slice<Element: Regroups<T> + 'static>(
        slice: CudaSlice<Element>,
    ) -> Result<Self, NotConverted<CudaSlice<Element>>>
    where
        T: Texel,
    {
        let length = linear::whole_texels("ends", slice.num_bytes(), T::FORMAT);
        over_slice(slice, length.and_then(|length| Rows::buffer(T::FORMAT, length))).map(Self::new)
    }

    /// Like [`CudaPitched::into_device_slice`](crate::CudaPitched::into_device_slice).
    pub fn into_device_slice<Element: 'static>(self) -> Result<CudaSlice<Element>, NotConverted<Self>> {
        // SAFETY: it is dropped here.
        NotConverted::keeping(unsafe { owned_slice::take_back(&[&self.allocation]) }, self)
            .map(|(slice, _)| slice)
    }
}
