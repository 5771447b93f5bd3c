//! cudarc's device memory, with its element type erased.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr;
use std::sync::Arc;

use cudarc::driver::sys::{CUdeviceptr, CUevent};
use cudarc::driver::{
    CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, DeviceSlice, MappedBuffer,
    SyncOnDrop, UnifiedSlice, UnifiedView, UnifiedViewMut,
};
use texref_types::Plain;

use crate::sealed::Sealed;

/// A slice or view of cudarc's. Other crates cannot name it, because `DevicePtr` is safe to implement falsely.
pub trait AnySlice {
    /// The stream that the memory will be freed on.
    fn home(&self) -> &Arc<CudaStream>;
    /// The length in bytes.
    fn bytes(&self) -> usize;
    /// Whether the host can use it too. It then waits for the memory's one event, whatever cudarc orders.
    fn is_unified(&self) -> bool;
    /// Makes `stream` wait for cudarc's writer.
    fn settle_read(&self, stream: &CudaStream) -> Settled;
}

/// A slice or mutable view of cudarc's.
pub trait AnySliceMut: AnySlice {
    /// Like [`AnySlice::settle_read`], for cudarc's readers too.
    fn settle_write(&mut self, stream: &CudaStream) -> Settled;
}

/// Invokes a macro with all of cudarc's device memory that can be read, or written, each as `[generics] type => element`.
macro_rules! device_memory {
    (readable: $each:ident) => {
        $crate::sys::slice::device_memory!(writable: $each);
        $each! {
            [T] cudarc::driver::CudaView<'_, T> => T;
            [T] cudarc::driver::UnifiedView<'_, T> => T;
            [] cudarc::driver::MappedBuffer => u8;
            [M: $crate::sys::slice::AnySlice, T] $crate::sys::slice::Regrouped<&'_ M, T> => T;
        }
    };
    (writable: $each:ident) => {
        $each! {
            [T] cudarc::driver::CudaSlice<T> => T;
            [T] cudarc::driver::CudaViewMut<'_, T> => T;
            [T] cudarc::driver::UnifiedSlice<T> => T;
            [T] cudarc::driver::UnifiedViewMut<'_, T> => T;
            [M: $crate::sys::slice::AnySliceMut, T] $crate::sys::slice::Regrouped<&'_ mut M, T> => T;
        }
    };
}
pub(crate) use device_memory;

macro_rules! sealed {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Sealed for $memory {}
    )*};
}
device_memory!(readable: sealed);

macro_rules! readable {
    (is_unified: $is_unified:literal, $($([$element:ident])? for $memory:ty),*) => {$(
        impl$(<$element>)? AnySlice for $memory {
            fn home(&self) -> &Arc<CudaStream> {
                DeviceSlice::stream(self)
            }
            fn bytes(&self) -> usize {
                DeviceSlice::num_bytes(self)
            }
            fn is_unified(&self) -> bool {
                $is_unified
            }
            fn settle_read(&self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr(stream))
            }
        }
    )*};
}
readable!(is_unified: false, [T] for CudaSlice<T>, [T] for CudaView<'_, T>, [T] for CudaViewMut<'_, T>, for MappedBuffer);
readable!(is_unified: true, [T] for UnifiedSlice<T>, [T] for UnifiedView<'_, T>, [T] for UnifiedViewMut<'_, T>);

macro_rules! writable {
    ($($memory:ty),*) => {$(
        impl<T> AnySliceMut for $memory {
            fn settle_write(&mut self, stream: &CudaStream) -> Settled {
                Settled::new(self.device_ptr_mut(stream))
            }
        }
    )*};
}
writable!(CudaSlice<T>, CudaViewMut<'_, T>, UnifiedSlice<T>, UnifiedViewMut<'_, T>);

/// A borrow of cudarc's memory as other texels, from [`as_texels`](crate::DeviceSliceExt::as_texels). texref
/// takes it wherever it takes a view of cudarc's. Where cudarc has such a view itself, that is given instead.
#[derive(Clone, Copy, Debug)]
pub struct Regrouped<Borrow, T> {
    memory: Borrow,
    texel: PhantomData<T>,
}

impl<Borrow, T: Plain> Regrouped<Borrow, T> {
    /// The memory's elements are plain data too.
    pub(crate) fn new(memory: Borrow) -> Self {
        Self { memory, texel: PhantomData }
    }
}

impl<Borrow: Deref<Target: AnySlice>, T> AnySlice for Regrouped<Borrow, T> {
    fn home(&self) -> &Arc<CudaStream> {
        self.memory.home()
    }
    fn bytes(&self) -> usize {
        self.memory.bytes()
    }
    fn is_unified(&self) -> bool {
        self.memory.is_unified()
    }
    fn settle_read(&self, stream: &CudaStream) -> Settled {
        self.memory.settle_read(stream)
    }
}

impl<M: AnySliceMut, T> AnySliceMut for Regrouped<&mut M, T> {
    fn settle_write(&mut self, stream: &CudaStream) -> Settled {
        self.memory.settle_write(stream)
    }
}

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
