//! The memory behind textures and surfaces.

mod array;
mod linear;
mod mipmapped;
mod pitched;
mod region;
mod texels;

use std::sync::Arc;

pub use texref_types::rules::kind;

pub use self::array::CudaArray;
pub(crate) use self::array::allocate;
pub use self::linear::{DeviceSliceExt, DeviceSliceMutExt, Pitch, PitchedView};
pub use self::mipmapped::{CudaMipmappedArray, Levels, MipLevel};
pub use self::pitched::CudaPitched;
pub use self::region::{Region, RegionMut};
pub use self::texels::Texels;
use crate::Sealed;
use crate::driver::allocation::{Allocation, Part};
use crate::driver::slice::DeviceMemory;
pub(crate) use crate::plan::zeroed::try_zeroed;
use crate::view::Hold;

/// Memory that a texture can read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not texture storage",
    label = "a texture cannot read this",
    note = "use a `CudaArray`, `CudaMipmappedArray`, `CudaPitched` or `CudaSlice`; upload host data with \
            `CudaArray::from_slice`"
)]
pub trait Storage: Sealed {
    /// The stored texel type.
    type Texel;
    /// The geometry.
    type Shape;
    /// One of the types in [`kind`].
    type Kind;
    /// What a view of it holds.
    type Hold<'a>: Hold<'a>;

    #[doc(hidden)]
    fn source(&self) -> Source<'_>;
}

/// Borrowed storage, with its types erased.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Source<'a>(pub(crate) SourceKind<'a>);

#[derive(Clone, Copy)]
pub(crate) enum SourceKind<'a> {
    Owned(&'a Allocation, Part),
    Buffer(&'a dyn DeviceMemory),
    Pitched { memory: &'a dyn DeviceMemory, extent: [usize; 2], pitch: usize },
}

macro_rules! shared_storage {
    ($($pointer:ty),*) => {$(
        impl<St: Sealed + ?Sized> Sealed for $pointer {}
        #[diagnostic::do_not_recommend]
        impl<St: Storage + ?Sized> Storage for $pointer {
            type Texel = St::Texel;
            type Shape = St::Shape;
            type Kind = St::Kind;
            type Hold<'a> = St::Hold<'a>;

            fn source(&self) -> Source<'_> {
                St::source(self)
            }
        }
    )*};
}
shared_storage!(&St, &mut St, Arc<St>);

/// Makes the owner of one level stand for its [`Texels`].
macro_rules! owns_texels {
    ([$($parameter:ident),*] $owner:ty => $texel:ty, $shape:ty, $kind:ty) => {
        impl<$($parameter),*> std::ops::Deref for $owner {
            type Target = Texels<$texel, $shape, $kind>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<$($parameter),*> std::ops::DerefMut for $owner {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }

        impl<$($parameter),*> std::fmt::Debug for $owner {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<$($parameter),*> $crate::Sealed for $owner {}

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::Storage for $owner {
            type Texel = $texel;
            type Shape = $shape;
            type Kind = $kind;
            type Hold<'a> = $crate::view::Kept;

            #[inline]
            fn source(&self) -> $crate::storage::Source<'_> {
                (**self).source()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::CopySource<$texel> for $owner {
            fn side(&self) -> $crate::Result<$crate::copy::Side<'_>> {
                (**self).side()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::CopyTarget<$texel> for $owner {
            fn side_mut(&mut self) -> $crate::Result<$crate::copy::Side<'_>> {
                (**self).side_mut()
            }
        }
    };
}
use owns_texels;
