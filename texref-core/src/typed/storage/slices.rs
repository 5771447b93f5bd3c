//! cudarc's slices and views as storage, without a copy.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use cudarc::driver::{
    CudaSlice, CudaView, CudaViewMut, MappedBuffer, UnifiedSlice, UnifiedView, UnifiedViewMut,
};
use texref_types::rules::Regroups;
use texref_types::rules::kind::{LinearMemory, Pitched};
use texref_types::{Buffer, D2, Plain, ShapeKind, Texel};

use super::sides::CopySource;
use super::traits::Storage;
use crate::copy::run::Side;
use crate::error::Result;
use crate::plan::extent;
use crate::plan::linear::{self, Pitch};
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::sys::slice::{self, AnySlice, Regrouped, SliceBorrow, device_memory};
use crate::view::guard::SliceGuard;
use crate::view::storage::{ErasedStorage, StorageKind};

/// A device slice viewed as an image, from [`DeviceSliceExt::as_pitched`].
#[derive(Clone, Copy)]
pub struct PitchedView<'a, T> {
    memory: &'a dyn AnySlice,
    extent: [usize; 2],
    pitch: usize,
    texel: PhantomData<&'a [T]>,
}

impl<T> PitchedView<'_, T> {
    /// Width and height, in texels.
    pub fn extent(&self) -> [usize; 2] {
        self.extent
    }

    /// The bytes from one row to the next.
    pub fn pitch(&self) -> usize {
        self.pitch
    }
}

impl<T> fmt::Debug for PitchedView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PitchedView").field("extent", &self.extent).field("pitch", &self.pitch).finish()
    }
}

impl<T> Sealed for PitchedView<'_, T> {}

#[diagnostic::do_not_recommend]
impl<T> Storage for PitchedView<'_, T> {
    type Texel = T;
    type Shape = D2;
    type Kind = Pitched;
    type ViewGuard<'a> = SliceGuard<'a>;

    fn source(&self) -> ErasedStorage<'_> {
        ErasedStorage(StorageKind::Pitched { memory: self.memory, extent: self.extent, pitch: self.pitch })
    }
}

#[diagnostic::do_not_recommend]
impl<T> CopySource<T> for PitchedView<'_, T> {
    fn side(&self) -> Result<Side<'_>> {
        Ok(Side::image(SliceBorrow::Shared(self.memory), self.extent, self.pitch))
    }
}

/// Other ways to see cudarc's device memory: a `CudaSlice`, a `UnifiedSlice`, a view of either, or a
/// `MappedBuffer`. As it is, it is storage for a [`Buffer`].
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let floats = stream.alloc_zeros::<f32>(4 * 64 * 48)?;
/// let texels = floats.as_texels::<[f32; 4]>()?;
/// let image = texels.as_pitched([60, 48], Pitch::Texels(64))?;
/// let object = TextureBuilder::<[f32; 4], D2>::new().set_address_2d(&image).object(&stream)?;
/// # Ok::<(), Error>(())
/// ```
pub trait DeviceSliceExt<T>: AnySlice + Sized {
    /// The same memory as texels `U`: a `CudaView`, or where cudarc has none, a [`Regrouped`].
    type As<'a, U: 'a>
    where
        Self: 'a;

    #[doc(hidden)]
    fn regrouped<U: Plain>(&self, length: TexelCount) -> Self::As<'_, U>;

    /// Views flat scalars as texels of two or four channels, bytes as any texel, or `f64` as `[i32; 2]`, low half first.
    ///
    /// # Errors
    ///
    /// [`Error::PartialTexel`](crate::Error::PartialTexel) if scalars would be left over, or if bytes do not start
    /// where a wider texel can.
    fn as_texels<U: Texel>(&self) -> Result<Self::As<'_, U>>
    where
        T: Regroups<U> + 'static,
    {
        Ok(self.regrouped(count_texels::<T, U>(self)?))
    }

    /// Views the slice as an image whose rows are `pitch` apart. The last row needs no padding.
    ///
    /// A texture over it also needs the device's alignments, usually 512 bytes for the first texel and 32 for
    /// the pitch. [`CudaPitched::from_slice`](crate::CudaPitched::from_slice) copies an image that lacks them.
    fn as_pitched(&self, extent: [usize; 2], pitch: Pitch) -> Result<PitchedView<'_, T>>
    where
        T: Texel,
    {
        let size = ShapeKind::D2.size(&extent);
        extent::nonempty(ShapeKind::D2, size)?;
        let pitch = linear::strided(self.bytes(), size, size_of::<T>(), pitch, None)?.row;
        Ok(PitchedView { memory: self, extent, pitch, texel: PhantomData })
    }
}

/// [`DeviceSliceExt::as_texels`] for a slice that a copy or a kernel writes.
pub trait DeviceSliceMutExt<T>: Sealed {
    /// The same memory as texels `U`: a `CudaViewMut` of a `CudaSlice`, and a [`Regrouped`] of any other.
    type AsMut<'a, U: 'a>
    where
        Self: 'a;

    /// Views flat scalars as texels of two or four channels, bytes as any texel, or `f64` as `[i32; 2]`, to write.
    fn as_texels_mut<U: Texel>(&mut self) -> Result<Self::AsMut<'_, U>>
    where
        T: Regroups<U>;
}

/// How many texels some memory holds. Other crates cannot name it, and so cannot skip the check.
pub struct TexelCount(usize);

fn count_texels<T, U: Texel>(memory: &impl AnySlice) -> Result<TexelCount> {
    if align_of::<T>() < align_of::<U>() {
        // Asking cudarc for the address makes the stream wait, which would break a capture.
        let address = memory.settle_read(Stream::new(memory.home())?.cuda()).address;
        linear::whole_texels("starts", address as usize, U::FORMAT)?;
    }
    linear::whole_texels("ends", memory.bytes(), U::FORMAT).map(TexelCount)
}

macro_rules! viewed_by_cudarc {
    ($($memory:ty),*) => {$(
        impl<T> DeviceSliceExt<T> for $memory {
            type As<'a, U: 'a> = CudaView<'a, U> where Self: 'a;

            fn regrouped<U: Plain>(&self, TexelCount(length): TexelCount) -> CudaView<'_, U> {
                slice::regroup(&self.slice(..), length)
            }
        }
    )*};
}
viewed_by_cudarc!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);

macro_rules! viewed_by_texref {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        impl<$($generics)*> DeviceSliceExt<$element> for $memory {
            type As<'a, U: 'a> = Regrouped<&'a Self, U> where Self: 'a;

            fn regrouped<U: Plain>(&self, _: TexelCount) -> Regrouped<&Self, U> {
                Regrouped::new(self)
            }
        }
    )*};
}
viewed_by_texref! {
    [T] UnifiedSlice<T> => T;
    [T] UnifiedView<'_, T> => T;
    [T] UnifiedViewMut<'_, T> => T;
    [] MappedBuffer => u8;
    [Borrow: Deref<Target: AnySlice>, T] Regrouped<Borrow, T> => T;
}

impl<T: Plain> DeviceSliceMutExt<T> for CudaSlice<T> {
    type AsMut<'a, U: 'a> = CudaViewMut<'a, U>;

    fn as_texels_mut<U: Texel>(&mut self) -> Result<CudaViewMut<'_, U>> {
        let TexelCount(length) = count_texels::<T, U>(self)?;
        Ok(slice::regroup_mut(self, length))
    }
}

macro_rules! written_through_texref {
    ($($memory:ty),*) => {$(
        impl<T: Plain> DeviceSliceMutExt<T> for $memory {
            type AsMut<'a, U: 'a> = Regrouped<&'a mut Self, U> where Self: 'a;

            fn as_texels_mut<U: Texel>(&mut self) -> Result<Regrouped<&mut Self, U>> {
                count_texels::<T, U>(self).map(|_| Regrouped::new(self))
            }
        }
    )*};
}
written_through_texref!(CudaViewMut<'_, T>, UnifiedSlice<T>, UnifiedViewMut<'_, T>);

macro_rules! buffers {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Storage for $memory {
            type Texel = $element;
            type Shape = Buffer;
            type Kind = LinearMemory;
            type ViewGuard<'a> = SliceGuard<'a>;

            fn source(&self) -> ErasedStorage<'_> {
                ErasedStorage(StorageKind::Buffer(self))
            }
        }
    )*};
}
device_memory!(readable: buffers);
