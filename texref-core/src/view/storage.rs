//! Storage with its types erased.

use texref_types::{Descriptor, Size};

use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::sys::slice::AnySlice;

/// Borrowed storage, with its types erased.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ErasedStorage<'a>(pub(crate) StorageKind<'a>);

impl<'a> ErasedStorage<'a> {
    pub(crate) fn first_level(allocation: &'a Allocation) -> Self {
        Self(StorageKind::Owned(allocation, Part::Level(0)))
    }

    /// The texels of its first level along x, y and z. A `Buffer` gives its bytes.
    pub(crate) fn size(self) -> Size {
        match self.0 {
            StorageKind::Owned(allocation, part) => allocation.level_size(allocation.levels(part).start),
            StorageKind::Buffer(memory) => [memory.bytes(), 1, 1],
            StorageKind::Pitched { extent: [width, height], .. } => [width, height, 1],
        }
    }

    /// The texture as it reads this storage. For a declaration of a texel type, this compiles to nothing.
    #[inline(always)]
    pub(crate) fn resolve(self, descriptor: &Descriptor) -> Descriptor {
        match self.0 {
            StorageKind::Owned(allocation, _) if descriptor.is_dyn => {
                descriptor.over(allocation.encoded_format())
            }
            _ => *descriptor,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum StorageKind<'a> {
    Owned(&'a Allocation, Part),
    Buffer(&'a dyn AnySlice),
    Pitched { memory: &'a dyn AnySlice, extent: [usize; 2], pitch: usize },
}
