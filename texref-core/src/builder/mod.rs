//! The type-state builders. They make no driver call until they are finished.

pub(crate) mod surface;
pub(crate) mod texture;

pub use self::surface::SurfaceBuilder;
pub use self::texture::TextureBuilder;
use crate::rules::*;
use crate::sealed::Sealed;
use crate::typed::storage::traits::Storage;
use crate::view::guard::{NoGuard, ViewGuard};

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

/// A [`TextureBuilder`]'s parameters, by name.
#[doc(hidden)]
pub trait Options: Sealed {
    type T;
    type S;
    type C;
    type A;
    type F;
    type R;
    type L;
    type B;
    type V;
    type N;
    type E;
    type G;
}

/// A builder whose options keep every rule between them.
pub trait Consistent: Sealed {}

// An impl for the builder itself would be quoted in every error.
impl<O: Options> Consistent for O
where
    O::C: CoordsFor<O::S>,
    O::A: AddressFor<O::S, O::C>,
    O::F: FilterFor<O::S, O::T, O::R>,
    O::R: ReadFor<O::T>,
    O::L: MipmapsFor<O::S, O::C, O::T, O::R>,
    O::B: BorderColorFor<O::A, O::T, O::R>,
    O::V: LevelOptionsFor<O::L>,
    O::N: AnisotropyFor<O::S>,
    O::E: SeamlessFor<O::S>,
    O::G: GatherFor<O::S>,
{
}
