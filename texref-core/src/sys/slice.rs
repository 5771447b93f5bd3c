//! cudarc's device memory, with its element type erased.

use std::ptr;
use std::sync::Arc;

use cudarc::driver::sys::{CUdeviceptr, CUevent};
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice, SyncOnDrop,
};
use texref_types::Plain;

use crate::sealed::Sealed;

/// A slice or view of cudarc's. Other crates cannot name it, because `DevicePtr` is safe to implement falsely.
pub trait AnySlice {
    /// The stream that the memory will be freed on.
    fn home(&self) -> &Arc<CudaStream>;
    /// The length in bytes.
    fn bytes(&self) -> usize;
    /// Makes `stream` wait for cudarc's writer.
    fn settle_read(&self, stream: &CudaStream) -> Settled;
}

/// A slice or mutable view of cudarc's.
pub trait AnySliceMut: AnySlice {
    /// Like [`AnySlice::settle_read`], for cudarc's readers too.
    fn settle_write(&mut self, stream: &CudaStream) -> Settled;
}

macro_rules! readable {
    ($($memory:ty),*) => {$(
        impl<T> Sealed for $memory {}
        impl<T> AnySlice for $memory {
            fn home(&self) -> &Arc<CudaStream> {
                DeviceSlice::stream(self)
            }
            fn bytes(&self) -> usize {
                DeviceSlice::num_bytes(self)
            }
            fn settle_read(&self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr(stream))
            }
        }
    )*};
}
readable!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);

macro_rules! writable {
    ($($memory:ty),*) => {$(
        impl<T> AnySliceMut for $memory {
            fn settle_write(&mut self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr_mut(stream))
            }
        }
    )*};
}
writable!(CudaSlice<T>, CudaViewMut<'_, T>);

/// Memory for which a stream has waited for cudarc's conflicting uses. It is valid while that memory is borrowed.
#[derive(Clone, Copy)]
pub struct Settled {
    pub(crate) address: CUdeviceptr,
    /// What cudarc's later conflicting uses wait for, or null.
    pub(crate) event: CUevent,
}

impl Settled {
    /// cudarc's guard would record the event when dropped, but it borrows the stream, which the memory owns.
    fn new((address, mut guard): (CUdeviceptr, SyncOnDrop<'_>)) -> Self {
        let SyncOnDrop::Record(target) = &mut guard else { unreachable!("only host memory is waited for") };
        let event = target.take().map_or(ptr::null_mut(), |(event, _)| event.cu_event());
        Self { address, event }
    }
}

/// A borrow of cudarc's memory.
pub enum SliceBorrow<'a> {
    /// To read.
    Shared(&'a dyn AnySlice),
    /// To write.
    Exclusive(&'a mut dyn AnySliceMut),
}

impl<'a> SliceBorrow<'a> {
    pub(crate) fn memory(&self) -> &dyn AnySlice {
        match self {
            Self::Shared(memory) => *memory,
            Self::Exclusive(memory) => *memory,
        }
    }

    /// Also returns the home stream, whose borrow keeps the memory's.
    #[inline]
    pub(crate) fn settle(self, stream: &CudaStream) -> (Settled, &'a Arc<CudaStream>) {
        match self {
            Self::Shared(memory) => (memory.settle_read(stream), memory.home()),
            Self::Exclusive(memory) => (memory.settle_write(stream), memory.home()),
        }
    }
}

/// Views the same bytes as `length` texels.
pub(crate) fn regroup<'a, T, U: Plain>(view: &CudaView<'a, T>, length: usize) -> CudaView<'a, U> {
    // SAFETY: any bits are a valid `U`, and cudarc checks the length.
    unsafe { view.transmute(length) }.expect("the texels were counted from the view's bytes")
}

/// Views the same bytes as `length` texels, to write.
pub(crate) fn regroup_mut<T: Plain, U: Plain>(slice: &mut CudaSlice<T>, length: usize) -> CudaViewMut<'_, U> {
    // SAFETY: any bits are a valid `T` and a valid `U`, and cudarc checks the length.
    unsafe { slice.transmute_mut(length) }.expect("the texels were counted from the slice's bytes")
}
