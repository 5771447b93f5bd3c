//! Images of three channels, which the hardware stores as four.

use half::f16;
use texref_types::Texel;
use texref_types::Values;

use super::sides::{FlatMemory, Strided};
use crate::plan::layout::Layout;
use crate::sealed::Sealed;

/// A texel that holds an RGB pixel and an alpha: `[u8; 4]`, `[u16; 4]`, `[f16; 4]` or `[f32; 4]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` texels cannot hold RGB pixels",
    label = "this storage is not RGBA",
    note = "store `[u8; 4]`, `[u16; 4]`, `[f16; 4]` or `[f32; 4]`"
)]
pub trait Rgba: Texel {
    /// The alpha that [`copy_from_rgb`](crate::Texels::copy_from_rgb) adds: the greatest integer, or 1.0.
    const OPAQUE: Self::Scalar;
}

/// The element of a slice of RGB data with channels `C`: one channel, or an array of three.
#[diagnostic::on_unimplemented(
    message = "a slice of `{Self}` is not RGB data of `{C}` channels",
    label = "copies never convert",
    note = "give a slice of `[{C}; 3]`, or of `{C}` with three to a pixel"
)]
pub trait RgbElement<C>: Values {}
#[diagnostic::do_not_recommend]
impl<C: Values> RgbElement<C> for C {}
#[diagnostic::do_not_recommend]
impl<C: Values> RgbElement<C> for [C; 3] {}

macro_rules! channels {
    ($($scalar:ty: $opaque:expr),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Rgba for [$scalar; 4] {
            const OPAQUE: $scalar = $opaque;
        }
    )*};
}
channels!(u8: u8::MAX, u16: u16::MAX, f16: f16::ONE, f32: 1.0);

/// Memory that can hold RGB data: a host or device slice, perhaps [`Strided`].
#[diagnostic::on_unimplemented(
    message = "RGB data lies in a host or device slice, not in a `{Self}`",
    note = "storage never has three channels; use `copy_from` or `copy_to` between storage"
)]
pub trait RgbMemory: Sealed {}
#[diagnostic::do_not_recommend]
impl<M: FlatMemory + ?Sized> RgbMemory for M {}
#[diagnostic::do_not_recommend]
impl<M> RgbMemory for Strided<M> {}

/// How RGB data holds texels of type `T`.
pub(crate) fn rgb_layout<T: Rgba>() -> Layout {
    Layout::with_alpha(T::OPAQUE)
}
