//! Functions of `f32` that give the same bits on the CPU and the GPU.
//!
//! They are free functions because `x.sin()` would be std's on the CPU, whose last bits depend on the platform. The
//! operators `+`, `-`, `*` and `/`, casts, and `core`'s methods such as `abs`, `min` and `clamp` are exact already.
//! Only the sign of a zero from `min` or `max`, and the bits of a NaN, are left open by Rust.

mod exact;
mod sine;

pub use self::exact::*;
pub use self::sine::*;

/// Functions of the `libm` crate, which is written with exact operations alone.
macro_rules! from_libm {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) = $function:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name($($argument: f32),*) -> f32 {
            libm::$function($($argument),*)
        }
    )*};
}
from_libm! {
    /// The angle from −π/2 to π/2 whose sine is `x`.
    asin(x) = asinf;
    /// The angle from 0 to π whose cosine is `x`.
    acos(x) = acosf;
    /// The angle from −π/2 to π/2 whose tangent is `x`.
    atan(x) = atanf;
    /// The angle of the point (`x`, `y`), from −π to π.
    atan2(y, x) = atan2f;
    /// The hyperbolic tangent.
    tanh(x) = tanhf;
    /// e to the power `x`.
    exp(x) = expf;
    /// 2 to the power `x`.
    exp2(x) = exp2f;
    /// The natural logarithm.
    ln(x) = logf;
    /// The logarithm to the base 2.
    log2(x) = log2f;
    /// The logarithm to the base 10.
    log10(x) = log10f;
    /// `x` to the power `y`.
    powf(x, y) = powf;
    /// The cube root.
    cbrt(x) = cbrtf;
    /// The length of (`x`, `y`), without overflow on the way.
    hypot(x, y) = hypotf;
    /// What `x % y` is on the CPU. The GPU's own `%` of floats is inexact, so a kernel that has one does not build.
    rem(x, y) = fmodf;
}

/// The remainder that is not negative, as std's `rem_euclid` gives it.
#[inline]
pub fn rem_euclid(x: f32, y: f32) -> f32 {
    let rest = rem(x, y);
    if rest < 0.0 { rest + y.abs() } else { rest }
}

/// Encodes linear light from 0 to 1 by the sRGB curve, within 0.00001. Light outside is clamped, and NaN is 0.
#[inline(always)]
pub fn to_srgb(light: f32) -> f32 {
    /// The curve's upper part, in powers of the light's fourth root from the sixth down.
    const CURVE: [f32; 7] =
        [0.063_174_4, -0.298_303_96, 0.624_926_5, -0.826_478_1, 1.354_246_5, 0.142_213_96, -0.059_776_87];

    let root = sqrt(sqrt(if light > 0.003 { light } else { 0.003 }));
    let mut curved = CURVE[0];
    for coefficient in &CURVE[1..] {
        curved = mul_add(curved, root, *coefficient);
    }
    let straight = if light > 0.0 { 12.92 * light } else { 0.0 };
    let encoded = if light > 0.003_130_8 { curved } else { straight };
    if light < 1.0 && encoded < 1.0 || light.is_nan() { encoded } else { 1.0 }
}
