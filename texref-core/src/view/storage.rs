//! Storage with its types erased.

use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::sys::slice::AnySlice;

/// Borrowed storage, with its types erased.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ErasedStorage<'a>(pub(crate) StorageKind<'a>);

#[derive(Clone, Copy)]
pub(crate) enum StorageKind<'a> {
    Owned(&'a Allocation, Part),
    Buffer(&'a dyn AnySlice),
    Pitched { memory: &'a dyn AnySlice, extent: [usize; 2], pitch: usize },
}
