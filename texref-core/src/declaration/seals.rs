//! Supertraits that other crates cannot name. Each holds exactly where its subtrait's one impl does, so that any
//! other impl of the subtrait either lacks it or overlaps.

use super::{DeclaredSurface, DeclaredTexture, Texture};
use crate::Storage;
use crate::rules::{KindFor, SameTexel, ShapeFor};

#[diagnostic::on_unimplemented(
    message = "`Texture` cannot be implemented by hand",
    label = "not a declared texture",
    note = "declare it with `texture! {{ Name<Texel, Shape>; }}`"
)]
pub trait FromTextureMacro {}
#[diagnostic::do_not_recommend]
impl<D: DeclaredTexture> FromTextureMacro for D {}

#[diagnostic::on_unimplemented(
    message = "`Surface` cannot be implemented by hand",
    label = "not a declared surface",
    note = "declare it with `surface! {{ Name<Texel, Shape>; }}`"
)]
pub trait FromSurfaceMacro {}
#[diagnostic::do_not_recommend]
impl<D: DeclaredSurface> FromSurfaceMacro for D {}

#[diagnostic::on_unimplemented(
    message = "`StorageFor` cannot be implemented by hand",
    label = "this storage does not suit `{D}`",
    note = "store the texel type and shape that `{D}` declares"
)]
pub trait Serves<D> {}
#[diagnostic::do_not_recommend]
impl<D: Texture, St: Storage + ?Sized> Serves<D> for St
where
    St::Texel: SameTexel<D::Texel>,
    St::Kind: ShapeFor<St::Shape, D::Shape> + KindFor<D::Shape, D::Mipmaps, D::Gather>,
{
}
