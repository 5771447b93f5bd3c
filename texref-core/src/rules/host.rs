//! How a CPU twin is made, and which fetches it has.

use super::holds;
use crate::sealed::Sealed;
use crate::vocabulary::{Gather, Mipmapped, NoMipmaps, Scalar};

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
impl<T: Scalar> HasChannel<0> for T {}

macro_rules! has_channels {
    ($($channels:literal: $($index:literal),*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<T: Sealed> HasChannel<$index> for [T; $channels] {}
    )*)*};
}
has_channels! {
    2: 0, 1;
    4: 0, 1, 2, 3;
}

/// The value is made of floats.
#[diagnostic::on_unimplemented(
    message = "this filter blends floats, but the texture reads `{Self}`",
    label = "integers are never blended",
    note = "for 8- and 16-bit texels add `read_mode: NormalizedFloat`; otherwise store `f32`"
)]
pub trait ReadsFloats: Sealed {}
#[diagnostic::do_not_recommend]
impl<T: ReadsFloats, const N: usize> ReadsFloats for [T; N] {}

holds! {
    NoMipmaps: IsOneLevel;
    Mipmapped: IsMipmapped;
    Gather: IsGathered;
    f32: ReadsFloats;
}
