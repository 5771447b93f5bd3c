//! The operations whose results IEEE 754 fixes. Each is one instruction on either side.

use half::f16;

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) = $ptx:literal;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($argument: f32),*) -> f32 {
            #[cfg(texref_gpu)]
            return crate::gpu::arithmetic::instruction!($ptx -> reg32, $(reg32 $argument),*);
            #[cfg(not(texref_gpu))]
            f32::$name($($argument),*)
        }
    )*};
}
instructions! {
    /// The square root.
    sqrt(x) = "sqrt.rn.f32 {}, {};";
    /// `x * y + z`, rounded once. Neither side fuses the two operators by itself.
    mul_add(x, y, z) = "fma.rn.f32 {}, {}, {}, {};";
    /// The nearest whole number that is not above `x`.
    floor(x) = "cvt.rmi.f32.f32 {}, {};";
    /// The nearest whole number that is not below `x`.
    ceil(x) = "cvt.rpi.f32.f32 {}, {};";
    /// The whole part.
    trunc(x) = "cvt.rzi.f32.f32 {}, {};";
    /// The nearest whole number, and of two the even one.
    round_ties_even(x) = "cvt.rni.f32.f32 {}, {};";
}

/// The nearest whole number, and of two the one farther from zero.
#[inline(always)]
pub fn round(x: f32) -> f32 {
    // Adding a whole half would carry the last float below 0.5 up to 1.
    trunc(x + 0.5_f32.next_down().copysign(x))
}

/// What follows the point, with the sign of `x`.
#[inline(always)]
pub fn fract(x: f32) -> f32 {
    x - trunc(x)
}

/// The nearest half float. It equals `f16::from_f32`, which takes the GPU many instructions.
#[inline(always)]
pub fn to_f16(x: f32) -> f16 {
    #[cfg(texref_gpu)]
    return f16::from_bits(crate::gpu::arithmetic::instruction!("cvt.rn.f16.f32 {}, {};" -> reg16, reg32 x));
    #[cfg(not(texref_gpu))]
    f16::from_f32(x)
}

/// A half float, exactly. It equals `f16::to_f32`, likewise.
#[inline(always)]
pub fn from_f16(x: f16) -> f32 {
    #[cfg(texref_gpu)]
    return crate::gpu::arithmetic::instruction!("cvt.f32.f16 {}, {};" -> reg32, reg16 x.to_bits());
    #[cfg(not(texref_gpu))]
    x.to_f32()
}
