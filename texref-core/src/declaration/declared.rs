//! The traits that `texture!` and `surface!` implement.
//!
//! What a macro writes, any code can write. So these hold only choices that the rules check, and all that follows
//! from those is in [`Texture`](super::Texture) and [`Surface`](super::Surface), where nothing can override it.

use super::BuilderOf;
use crate::rules::*;
use crate::vocabulary::*;

/// A texture's options. Their bounds are the rules, so a declaration is checked once, at its own tokens.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared texture",
    label = "only a name from `texture!` has this"
)]
pub trait DeclaredTexture: Sized + 'static {
    type Texel: StoredAs<Self::Shape>;
    type Shape: Shape;
    type Coords: CoordsFor<Self::Shape>;
    type Address: AddressFor<Self::Shape, Self::Coords>;
    type Filter: FilterFor<Self::Shape, Self::Texel, Self::Read>;
    type Read: ReadFor<Self::Texel>;
    type Mipmaps: MipmapsFor<Self::Shape, Self::Coords, Self::Texel, Self::Read>;
    type BorderColor: BorderColorFor<Self::Address, Self::Texel, Self::Read>;
    type LevelOptions: LevelOptionsFor<Self::Mipmaps>;
    type Anisotropy: AnisotropyFor<Self::Shape>;
    type Seamless: SeamlessFor<Self::Shape>;
    type Gather: GatherFor<Self::Shape>;

    /// Sets the options whose values are not types. The run checks those.
    #[inline]
    fn with_values(builder: BuilderOf<Self>) -> BuilderOf<Self> {
        builder
    }
}

/// A surface's options.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared surface",
    label = "only a name from `surface!` has this"
)]
pub trait DeclaredSurface: Sized + 'static {
    type Texel: Texel;
    type Shape: ArrayShape;
    type Boundary: Boundary;
}
