//! Supertraits that other crates cannot name. Each holds exactly where its subtrait's one impl does, so that any
//! other impl of the subtrait either lacks it or overlaps.

use texref_types::{DeclaredSurface, DeclaredTexture, OptionValues, TextureSignature};

#[diagnostic::on_unimplemented(
    message = "`Texture` cannot be implemented by hand",
    label = "not a declared texture",
    note = "declare it with `texture! {{ Name<Texel, Shape>; }}`"
)]
pub trait FromTextureMacro {
    /// `Texture::SIGNATURE`, for the views that `Texture` itself imports.
    const DECLARED_SIGNATURE: TextureSignature;
}
#[diagnostic::do_not_recommend]
impl<D: DeclaredTexture> FromTextureMacro for D {
    const DECLARED_SIGNATURE: TextureSignature = OptionValues::<D>::SIGNATURE;
}

#[diagnostic::on_unimplemented(
    message = "`Surface` cannot be implemented by hand",
    label = "not a declared surface",
    note = "declare it with `surface! {{ Name<Texel, Shape>; }}`"
)]
pub trait FromSurfaceMacro {}
#[diagnostic::do_not_recommend]
impl<D: DeclaredSurface> FromSurfaceMacro for D {}
