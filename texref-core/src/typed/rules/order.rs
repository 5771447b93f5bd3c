//! The order of a builder's steps: format, then memory, then the finishing call.

use crate::sealed::Sealed;
use crate::typed::storage::traits::Storage;
use crate::view::guard::{NoGuard, ViewGuard};
use crate::view::storage::ErasedStorage;

/// The state of a builder before its memory step.
#[derive(Clone, Copy, Debug)]
pub struct NoMemory;
impl Sealed for NoMemory {}

/// A texture builder's memory: [`NoMemory`], or borrowed storage.
pub trait MemoryState: Sealed {
    /// What a view of it holds.
    type ViewGuard<'a>: ViewGuard<'a>;
}

impl MemoryState for NoMemory {
    type ViewGuard<'a> = NoGuard;
}

impl<St: Storage + ?Sized> MemoryState for &St {
    type ViewGuard<'a> = St::ViewGuard<'a>;
}

/// `set_format` comes before the memory step.
#[diagnostic::on_unimplemented(
    message = "`set_format` cannot follow `set_address_2d` or any other memory step",
    label = "the memory has already fixed the format",
    note = "move `set_format` before the memory step, or remove it and name the texel type in `texture!(<T, Shape>)`"
)]
pub trait FormatIsOpen: Sealed {}
#[diagnostic::do_not_recommend]
impl FormatIsOpen for NoMemory {}

/// A builder takes one memory step.
#[diagnostic::on_unimplemented(
    message = "this builder already has its memory",
    label = "a second memory step",
    note = "keep one of `set_array`, `set_mipmapped_array`, `set_address` and `set_address_2d`"
)]
pub trait MemoryIsOpen: Sealed {}
#[diagnostic::do_not_recommend]
impl MemoryIsOpen for NoMemory {}

/// A builder is finished after its memory step.
#[diagnostic::on_unimplemented(
    message = "this builder has no memory yet",
    label = "finished before a memory step",
    note = "call `set_array` first, or for a texture `set_mipmapped_array`, `set_address` or `set_address_2d`"
)]
pub trait HasMemory<'a>: Sealed {
    /// The kind of storage that was set.
    type Kind;

    #[doc(hidden)]
    fn into_source(self) -> ErasedStorage<'a>;
}

macro_rules! borrows {
    ($($borrow:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, 'memory: 'a, St: Storage + ?Sized> HasMemory<'a> for $borrow {
            type Kind = St::Kind;

            #[inline]
            fn into_source(self) -> ErasedStorage<'a> {
                St::source(self)
            }
        }
    )*};
}
borrows!(&'memory St, &'memory mut St);
