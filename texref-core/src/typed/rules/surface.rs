//! What a surface can be made over.

use texref_types::rules::{MadeForSurface, SameShape, SameTexel};

use crate::typed::storage::array::CudaArray;
use crate::typed::storage::mipmapped::MipLevel;
use crate::typed::storage::traits::Storage;

/// Storage that a surface of texels `T` and shape `S` can use.
#[diagnostic::on_unimplemented(
    message = "a surface needs one array, not a `{Self}`",
    label = "a surface cannot use this",
    note = "use a `CudaArray<_, _, LoadStore>`, or one level of a mip chain with `chain.level_mut(n)?`; kernels \
            write linear and pitched memory through a pointer",
    note = "for a graphics API's image, pass the guard that its `acquire` returns"
)]
pub trait SurfaceStorage<T, S>: Storage {}
impl<St: OneArray + ?Sized, T, S> SurfaceStorage<T, S> for St
where
    St::Stored: SameTexel<T>,
    St::Geometry: SameShape<S>,
    St::Usage: MadeForSurface,
{
}

/// An array or a mip level, itself: a mutable borrow of an `Arc` or of a shared borrow would not be exclusive.
///
/// It repeats two of [`Storage`]'s types, so that other storage fails no rule but this one.
#[allow(missing_docs, reason = "each is a parameter of the array")]
pub trait OneArray: Storage {
    type Stored;
    type Geometry;
    type Usage;
}

macro_rules! arrays {
    ($($array:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, S, U> OneArray for $array<T, S, U> {
            type Stored = T;
            type Geometry = S;
            type Usage = U;
        }
    )*};
}
arrays!(CudaArray, MipLevel);
