//! Which fetches a texture has, and how its CPU twin is made.

use crate::sealed::{Is, Sealed, holds};
use crate::vocabulary::*;

/// The texture is made from one level.
#[diagnostic::on_unimplemented(
    message = "the texture is mipmapped, but `host` takes one level",
    label = "the other levels are missing",
    note = "pass the texels of each level to `host_mipmapped`, or remove `mipmap_filter_mode`"
)]
pub trait IsOneLevel: Sealed {}

/// The texture has levels.
#[diagnostic::on_unimplemented(
    message = "this call needs a mipmapped texture",
    label = "this texture has one level",
    note = "add `mipmap_filter_mode: Point` or `Linear` (in a chain, `.set_mipmap_filter_mode(…)`), or use \
            `host` and `sample`"
)]
pub trait IsMipmapped: Sealed {}

/// The texture may be gathered from.
#[diagnostic::on_unimplemented(
    message = "`gather` needs a texture with the `gather` option",
    label = "a kernel could not gather from this texture",
    note = "add `gather: true` (in a chain, `.set_gather()`)"
)]
pub trait IsGathered: Sealed {}

/// The texture is read at coordinates.
#[diagnostic::on_unimplemented(
    message = "a `Buffer` is read by integer index",
    label = "it has no coordinates, filter or levels",
    note = "use `fetch(index)`, or declare the shape `D1` over an array"
)]
pub trait HasCoords: Sealed {}
#[diagnostic::do_not_recommend]
impl<S: ArrayShape> HasCoords for S {}

/// The texels of the shape form one grid.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` is read by direction",
    label = "this method does not cross the faces of a cube",
    note = "use `sample`"
)]
pub trait HasNoFaces: Sealed {}

/// Under this filter, a fetch with those coordinates reads one texel.
#[diagnostic::on_unimplemented(
    message = "`fetch` would blend in a neighbour under `Linear` with `Normalized` coordinates",
    label = "a normalized coordinate cannot name every centre of a long axis",
    note = "use `sample`, or read the same storage through a declaration with `filter_mode: Point`"
)]
pub trait FetchesUnder<Coords>: Sealed {}
#[diagnostic::do_not_recommend]
impl<C> FetchesUnder<C> for Point {}
#[diagnostic::do_not_recommend]
impl<C: Is<Unnormalized>> FetchesUnder<C> for Linear {}
#[diagnostic::do_not_recommend]
impl<C: Is<Unnormalized>> FetchesUnder<C> for FilterMode {}

/// The shape's elements have a position of `N` numbers.
#[diagnostic::on_unimplemented(
    message = "this kernel's position is a `[u32; {N}]`, which does not name the texels of a `{Self}`",
    label = "an output has the axes of the kernel's position",
    note = "`D1` has one axis; `D2` and `D1Layered` have two; `D3`, `D2Layered` and cubes have three"
)]
pub trait PlacedBy<const N: usize>: Sealed {}
#[diagnostic::do_not_recommend]
impl<S: Shape<Position: Is<[usize; N]>>, const N: usize> PlacedBy<N> for S {}

/// The value has a channel with that index.
#[diagnostic::on_unimplemented(
    message = "this texture reads `{Self}`, which has no channel {INDEX}",
    note = "channels are counted from 0"
)]
pub trait HasChannel<const INDEX: usize>: Sealed {}
#[diagnostic::do_not_recommend]
impl<T: Texel> HasChannel<0> for T {}

macro_rules! has_channels {
    ($($channels:literal: $($index:literal),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<T: Sealed> HasChannel<$index> for [T; $channels] {}
    )*)*};
}
has_channels! {
    2: 1;
    4: 1, 2, 3;
}

holds! {
    NoMipmaps: IsOneLevel;
    Mipmapped: IsMipmapped;
    Gather: IsGathered;
    Buffer: HasNoFaces;
    D1: HasNoFaces;
    D2: HasNoFaces;
    D3: HasNoFaces;
    D1Layered: HasNoFaces;
    D2Layered: HasNoFaces;
}
