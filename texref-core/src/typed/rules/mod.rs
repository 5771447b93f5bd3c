//! The compile-time rules: those of `texref-types`, and those that name storage.

pub(crate) mod order;
pub(crate) mod owned;
pub(crate) mod surface;

pub use texref_types::rules::*;

pub use self::order::{FormatIsOpen, HasMemory, MemoryIsOpen, MemoryState};
pub use self::owned::Ownable;
pub use self::surface::{OneArray, SurfaceStorage};
