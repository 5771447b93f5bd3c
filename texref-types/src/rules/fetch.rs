//! Which fetches a texture has, and how its CPU twin is made.

use crate::sealed::{Sealed, holds};
use crate::vocabulary::{Gather, Mipmapped, NoMipmaps, Texel};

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
}
