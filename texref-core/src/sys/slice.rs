//! cudarc's device memory, with its element type erased.

use std::ptr;
use std::sync::Arc;

use cudarc::driver::sys::{CUdeviceptr, CUevent};
use cudarc::driver::{
    CudaContext, CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice,
    SyncOnDrop,
};

use super::call;
use super::stream::Stream;
use crate::state::uses::Access;
use crate::vocabulary::Plain;
use crate::{Result, Sealed};

/// A slice or view of cudarc's. Other crates cannot name it, because `DevicePtr` is safe to implement falsely.
pub trait DeviceMemory {
    /// The stream that the memory will be freed on.
    fn home(&self) -> &Arc<CudaStream>;
    /// The length in bytes.
    fn bytes(&self) -> usize;
    /// Makes `stream` wait for cudarc's writer.
    fn settle_read(&self, stream: &CudaStream) -> Settled;
}

/// A slice or mutable view of cudarc's.
pub trait DeviceMemoryMut: DeviceMemory {
    /// Like [`DeviceMemory::settle_read`], for cudarc's readers too.
    fn settle_write(&mut self, stream: &CudaStream) -> Settled;
}

macro_rules! readable {
    ($($memory:ty),*) => {$(
        impl<T> Sealed for $memory {}
        impl<T> DeviceMemory for $memory {
            fn home(&self) -> &Arc<CudaStream> {
                DeviceSlice::stream(self)
            }
            fn bytes(&self) -> usize {
                DeviceSlice::num_bytes(self)
            }
            fn settle_read(&self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr(stream), Access::Read)
            }
        }
    )*};
}
readable!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);

macro_rules! writable {
    ($($memory:ty),*) => {$(
        impl<T> DeviceMemoryMut for $memory {
            fn settle_write(&mut self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr_mut(stream), Access::Write)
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
    event: CUevent,
    access: Access,
}

impl Settled {
    /// cudarc's guard would record the event when dropped, but it borrows the stream, which the memory owns.
    fn new((address, mut guard): (CUdeviceptr, SyncOnDrop<'_>), access: Access) -> Self {
        let SyncOnDrop::Record(target) = &mut guard else { unreachable!("only host memory is waited for") };
        let event = target.take().map_or(ptr::null_mut(), |(event, _)| event.cu_event());
        Self { address, event, access }
    }

    /// Makes cudarc's later conflicting uses follow all that is queued on `stream`. `context` is the memory's.
    pub(super) fn publish(self, stream: Stream<'_>, context: &Arc<CudaContext>) -> Result<()> {
        if self.event.is_null() || !context.is_managing_stream_synchronization() {
            return Ok(());
        }
        stream.continued_in(context, |stream| {
            if self.access == Access::Read {
                // cudarc has one event for all readers, which must go on standing for the one before.
                // SAFETY: the borrowed memory owns the event.
                unsafe { stream.wait_for_raw(self.event) }?;
            }
            let stream = stream.enter()?;
            // SAFETY: the stream and the event are alive, and of one context.
            unsafe { call!(cuEventRecord(self.event, stream)) }
        })
    }
}

/// A borrow of cudarc's memory.
pub enum DeviceRange<'a> {
    /// To read.
    Shared(&'a dyn DeviceMemory),
    /// To write.
    Exclusive(&'a mut dyn DeviceMemoryMut),
}

impl<'a> DeviceRange<'a> {
    pub(crate) fn memory(&self) -> &dyn DeviceMemory {
        match self {
            Self::Shared(memory) => *memory,
            Self::Exclusive(memory) => *memory,
        }
    }

    /// Also returns the home stream, whose borrow keeps the memory's.
    #[inline]
    pub(super) fn settle(self, stream: &CudaStream) -> (Settled, &'a Arc<CudaStream>) {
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
