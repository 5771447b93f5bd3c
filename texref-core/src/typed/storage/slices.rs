//! cudarc's slices and views as storage, without a copy.

use std::fmt;
use std::marker::PhantomData;

use cudarc::driver::{CudaSlice, CudaView, CudaViewMut};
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
use crate::sys::slice::{self, AnySlice, SliceBorrow};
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

/// Other ways to see one of cudarc's slices or views. As it is, it is storage for a [`Buffer`].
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
    #[doc(hidden)]
    fn whole(&self) -> CudaView<'_, T>;

    /// Views flat scalars as texels of two or four channels, or `f64` as `[i32; 2]`, low half first.
    ///
    /// # Errors
    ///
    /// [`Error::PartialTexel`](crate::Error::PartialTexel) if scalars would be left over.
    fn as_texels<U: Texel>(&self) -> Result<CudaView<'_, U>>
    where
        T: Regroups<U> + 'static,
    {
        Ok(slice::regroup(&self.whole(), linear::whole_texels("ends", self.bytes(), U::FORMAT)?))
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

/// [`DeviceSliceExt::as_texels`] for a slice that a copy writes.
pub trait DeviceSliceMutExt<T>: Sealed {
    /// Views flat scalars as texels of two or four channels, or `f64` as `[i32; 2]`, to write.
    fn as_texels_mut<U: Texel>(&mut self) -> Result<CudaViewMut<'_, U>>
    where
        T: Regroups<U>;
}

impl<T: Plain> DeviceSliceMutExt<T> for CudaSlice<T> {
    fn as_texels_mut<U: Texel>(&mut self) -> Result<CudaViewMut<'_, U>> {
        let length = linear::whole_texels("ends", self.bytes(), U::FORMAT)?;
        Ok(slice::regroup_mut(self, length))
    }
}

macro_rules! buffers {
    ($($memory:ty),*) => {$(
        impl<T> DeviceSliceExt<T> for $memory {
            fn whole(&self) -> CudaView<'_, T> {
                self.slice(..)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T> Storage for $memory {
            type Texel = T;
            type Shape = Buffer;
            type Kind = LinearMemory;
            type ViewGuard<'a> = SliceGuard<'a>;

            fn source(&self) -> ErasedStorage<'_> {
                ErasedStorage(StorageKind::Buffer(self))
            }
        }
    )*};
}
buffers!(CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>);
