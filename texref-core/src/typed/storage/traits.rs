//! What all storage has in common.

use std::sync::Arc;

use crate::sealed::Sealed;
use crate::view::guard::ViewGuard;
use crate::view::storage::ErasedStorage;

/// Memory that a texture can read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not texture storage",
    label = "a texture cannot read this",
    note = "use a `CudaArray`, `CudaMipmappedArray`, `CudaPitched` or `CudaSlice`; upload host data with \
            `CudaArray::from_slice`",
    note = "for a graphics API's image, pass the guard that its `acquire` returns"
)]
pub trait Storage: Sealed {
    /// The stored texel type.
    type Texel;
    /// The geometry.
    type Shape;
    /// One of the types in [`kind`](texref_types::rules::kind).
    type Kind;
    /// What a view of it holds.
    type ViewGuard<'a>: ViewGuard<'a>;

    #[doc(hidden)]
    fn source(&self) -> ErasedStorage<'_>;
}

macro_rules! shared_storage {
    ($($pointer:ty),*) => {$(
        impl<St: Sealed + ?Sized> Sealed for $pointer {}
        #[diagnostic::do_not_recommend]
        impl<St: Storage + ?Sized> Storage for $pointer {
            type Texel = St::Texel;
            type Shape = St::Shape;
            type Kind = St::Kind;
            type ViewGuard<'a> = St::ViewGuard<'a>;

            fn source(&self) -> ErasedStorage<'_> {
                St::source(self)
            }
        }
    )*};
}
shared_storage!(&St, &mut St, Arc<St>);
