//! The order of a builder's steps: format, then memory, then the finishing call.

use super::holds;
use crate::builder::NoMemory;
use crate::sealed::Sealed;
use crate::typed::storage::traits::Storage;
use crate::view::storage::ErasedStorage;

/// `set_format` comes before the memory step.
#[diagnostic::on_unimplemented(
    message = "`set_format` cannot follow `set_address_2d` or any other memory step",
    label = "the memory has already fixed the format",
    note = "move `set_format` before the memory step, or remove it and name the texel type in `texture!(<T, Shape>)`"
)]
pub trait FormatIsOpen: Sealed {}

/// A builder takes one memory step.
#[diagnostic::on_unimplemented(
    message = "this builder already has its memory",
    label = "a second memory step",
    note = "keep one of `set_array`, `set_mipmapped_array`, `set_address` and `set_address_2d`"
)]
pub trait MemoryIsOpen: Sealed {}

holds! {
    NoMemory: FormatIsOpen;
    NoMemory: MemoryIsOpen;
}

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
