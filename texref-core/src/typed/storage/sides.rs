//! What can be the other side of a copy.

use bytemuck::Pod;
use cudarc::driver::PinnedHostSlice;
use texref_types::{Plain, Values};

use super::transfer::PinnedBuffer;
use crate::copy::host_bytes::HostBytes;
use crate::copy::run::{Operand, Side};
use crate::error::Result;
use crate::plan::linear::Pitch;
use crate::sealed::Sealed;
use crate::sys::slice::{SliceBorrow, device_memory};

/// Texels of type `T` that a copy can read: a host slice, pinned or not, any of cudarc's device memory, a
/// [`CudaLinear`](crate::CudaLinear), any of those as [`Strided`], or texref's storage or a [`Region`](crate::Region) of it.
#[diagnostic::on_unimplemented(
    message = "cannot copy `{T}` texels from a `{Self}`",
    label = "not a slice, storage or region of `{T}`",
    note = "copies never convert; group flat scalars into texels with `bytemuck::cast_slice` on the host, or \
            `as_texels` on the device; `Dyn` storage has `from_bytes` and `copy_from_bytes`"
)]
pub trait CopySource<T>: Sealed {
    #[doc(hidden)]
    fn side(&self) -> Result<Side<'_>>;
}

/// Texels of type `T` that a copy can write: as for [`CopySource`], but mutable.
#[diagnostic::on_unimplemented(
    message = "cannot copy `{T}` texels into a `{Self}`",
    label = "not a mutable slice, storage or region of `{T}`",
    note = "copies never convert; group flat scalars into texels with `bytemuck::cast_slice_mut` on the host, or \
            `as_texels_mut` on the device; `Dyn` storage has `to_bytes`"
)]
pub trait CopyTarget<T>: Sealed {
    #[doc(hidden)]
    fn side_mut(&mut self) -> Result<Side<'_>>;
}

/// Host or device memory with no layout of its own.
#[diagnostic::on_unimplemented(
    message = "only a host or device slice can be `Strided`, not a `{Self}`",
    note = "storage knows its own layout; for part of it, use `region` or `region_mut`"
)]
pub trait FlatMemory: Sealed {}

impl<T> Sealed for [T] {}
impl<T> Sealed for Vec<T> {}
impl<T> Sealed for Box<[T]> {}
impl<T> Sealed for PinnedHostSlice<T> {}

macro_rules! host_sides {
    ($([$($generics:tt)*] $memory:ty: |$this:ident| $read:expr, $write:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FlatMemory for $memory {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CopySource<T> for $memory {
            fn side(&self) -> Result<Side<'_>> {
                let $this = self;
                Ok(Side::packed($read))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CopyTarget<T> for $memory {
            fn side_mut(&mut self) -> Result<Side<'_>> {
                let $this = self;
                Ok(Side::packed($write))
            }
        }
    )*};
}
host_sides! {
    [T: Pod] [T]: |host| read_host(host), write_host(host);
    [T: Pod] Vec<T>: |host| read_host(host), write_host(host);
    [T: Pod] Box<[T]>: |host| read_host(host), write_host(host);
    [T: Pod + Values, const N: usize] [T; N]: |host| read_host(host), write_host(host);
    [T: Pod] PinnedBuffer<T>: |host| read_host(host), write_host(host);
    [T: Plain] PinnedHostSlice<T>: |pinned| read_host(pinned.as_slice()?), write_host(pinned.as_mut_slice()?);
}

macro_rules! device_sources {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FlatMemory for $memory {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CopySource<$element> for $memory {
            fn side(&self) -> Result<Side<'_>> {
                Ok(Side::packed(Operand::Slice(SliceBorrow::Shared(self))))
            }
        }
    )*};
}
device_memory!(readable: device_sources);

macro_rules! device_targets {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> CopyTarget<$element> for $memory {
            fn side_mut(&mut self) -> Result<Side<'_>> {
                Ok(Side::packed(Operand::Slice(SliceBorrow::Exclusive(self))))
            }
        }
    )*};
}
device_memory!(writable: device_targets);

fn read_host<T: Pod>(texels: &[T]) -> Operand<'_> {
    Operand::Host(HostBytes::Shared(bytemuck::cast_slice(texels)))
}

fn write_host<T: Pod>(texels: &mut [T]) -> Operand<'_> {
    Operand::Host(HostBytes::Exclusive(bytemuck::cast_slice_mut(texels)))
}

macro_rules! borrowed_sources {
    ($($borrow:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<M: FlatMemory + ?Sized> FlatMemory for $borrow {}

        #[diagnostic::do_not_recommend]
        impl<T, M: CopySource<T> + ?Sized> CopySource<T> for $borrow {
            fn side(&self) -> Result<Side<'_>> {
                M::side(self)
            }
        }
    )*};
}
borrowed_sources!(&M, &mut M, std::sync::Arc<M>);

#[diagnostic::do_not_recommend]
impl<T, M: CopyTarget<T> + ?Sized> CopyTarget<T> for &mut M {
    fn side_mut(&mut self) -> Result<Side<'_>> {
        M::side_mut(self)
    }
}

/// A host or device slice whose rows, and perhaps slices, are padded. A copy leaves the padding as it is.
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let frame = vec![0_u8; 704 * 480];
/// let rows = Strided::new(&frame, Pitch::Bytes(704));
/// let luma = CudaArray::<u8, D2>::from_slice(&stream, [641, 480], &rows)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Strided<Slice> {
    memory: Slice,
    row_pitch: Pitch,
    slice_pitch: Option<Pitch>,
}

impl<M> Strided<M> {
    /// Rows `row_pitch` apart, from the start of `memory`: a shared borrow to read, or a mutable one to write.
    pub fn new(memory: M, row_pitch: Pitch) -> Self
    where
        M: FlatMemory,
    {
        Self { memory, row_pitch, slice_pitch: None }
    }

    /// Sets the distance between slices, layers or faces. By default each follows the last row of the one before.
    #[must_use]
    pub fn with_slice_pitch(self, pitch: Pitch) -> Self {
        Self { slice_pitch: Some(pitch), ..self }
    }
}

impl<M> Sealed for Strided<M> {}

#[diagnostic::do_not_recommend]
impl<T, M: CopySource<T>> CopySource<T> for Strided<M> {
    fn side(&self) -> Result<Side<'_>> {
        Ok(Side { pitches: Some((self.row_pitch, self.slice_pitch)), ..self.memory.side()? })
    }
}

#[diagnostic::do_not_recommend]
impl<T, M: CopyTarget<T>> CopyTarget<T> for Strided<M> {
    fn side_mut(&mut self) -> Result<Side<'_>> {
        Ok(Side { pitches: Some((self.row_pitch, self.slice_pitch)), ..self.memory.side_mut()? })
    }
}
