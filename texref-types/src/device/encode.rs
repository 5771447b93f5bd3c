//! From the floats that a kernel works with to the texels that it writes.

use half::f16;

use crate::lanes::lanes;
use crate::math;
use crate::packed::Rgb10A2;
use crate::sealed::Sealed;

/// Turns an `f32`, or an array of them, into stored channels. The output's type chooses among them.
///
/// ```
/// # use texref_types::device::Encode;
/// let bytes: [u8; 4] = [0.0, 0.5, 1.5, f32::NAN].normalized();
/// assert_eq!(bytes, [0, 128, 255, 0]);
/// assert_eq!([0.0, 0.5, 1.0, 0.5].srgb(), [0, 188, 255, 128]);
/// ```
pub trait Encode: Sealed + Sized {
    /// As many channels of `T`.
    type With<T>;

    /// Undoes `NormalizedFloat`: rounds 0 to 1, or −1 to 1 for signed channels, to the nearest integer. Values outside
    /// are clamped, and NaN is 0.
    #[inline(always)]
    fn normalized<T: NormalizedFrom<Self>>(self) -> T {
        T::quantize(self)
    }

    /// Undoes `Srgb`: encodes linear light as the nearest sRGB code, and clamps likewise. The last of two or four
    /// channels is alpha, and is only scaled.
    fn srgb(self) -> Self::With<u8>;

    /// The nearest half floats.
    fn halves(self) -> Self::With<f16>;
}

impl Encode for f32 {
    type With<T> = T;

    #[inline(always)]
    fn srgb(self) -> u8 {
        math::to_srgb(self).normalized()
    }

    #[inline(always)]
    fn halves(self) -> f16 {
        math::to_f16(self)
    }
}

impl<const N: usize> Encode for [f32; N] {
    type With<T> = [T; N];

    #[inline(always)]
    fn srgb(self) -> [u8; N] {
        let is_alpha = |channel: usize| matches!((channel, N), (1, 2) | (3, 4));
        lanes(|channel| if is_alpha(channel) { self[channel].normalized() } else { self[channel].srgb() })
    }

    #[inline(always)]
    fn halves(self) -> [f16; N] {
        lanes(|channel| self[channel].halves())
    }
}

/// Integers that stand for `Floats` from 0 to 1, or from −1 to 1.
#[diagnostic::on_unimplemented(
    message = "`normalized` cannot make `{Self}` of `{Floats}`",
    label = "it gives one 8- or 16-bit integer for each float",
    note = "store floats as they are, or with `halves()`; `Rgb10A2` takes four"
)]
pub trait NormalizedFrom<Floats>: Sealed {
    #[doc(hidden)]
    fn quantize(floats: Floats) -> Self;
}

/// `value * one` as the nearest integer, in the low 16 bits.
#[inline(always)]
fn scale(value: f32, least: f32, one: f32) -> u32 {
    /// A sum with this has no fraction. Unlike a cast, that rounds, and becomes one vector instruction.
    const ROUNDER: f32 = (3 << 22) as f32;

    let value = if least < 0.0 && value.is_nan() { 0.0 } else { value };
    let above = if value > least { value } else { least };
    ((if above < 1.0 { above } else { 1.0 }) * one + ROUNDER).to_bits() & 0xffff
}

macro_rules! integers {
    ($($integer:ty: $least:literal),*) => {$(
        #[diagnostic::do_not_recommend]
        impl NormalizedFrom<f32> for $integer {
            #[inline(always)]
            fn quantize(value: f32) -> Self {
                scale(value, $least, Self::MAX.into()) as Self
            }
        }
    )*};
}
integers!(u8: 0.0, i8: -1.0, u16: 0.0, i16: -1.0);

#[diagnostic::do_not_recommend]
impl<T: NormalizedFrom<f32> + Copy + Default, const N: usize> NormalizedFrom<[f32; N]> for [T; N] {
    #[inline(always)]
    fn quantize(values: [f32; N]) -> Self {
        lanes(|channel| T::quantize(values[channel]))
    }
}

#[diagnostic::do_not_recommend]
impl NormalizedFrom<[f32; 4]> for Rgb10A2 {
    #[inline(always)]
    fn quantize([red, green, blue, alpha]: [f32; 4]) -> Self {
        let color = |value| scale(value, 0.0, 1023.0);
        Self(color(red) | color(green) << 10 | color(blue) << 20 | scale(alpha, 0.0, 3.0) << 30)
    }
}
