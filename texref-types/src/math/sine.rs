//! The sine and its kin. `libm` works them out in `f64`, at which most GPUs are 32 or 64 times slower.

use core::f32::consts::{FRAC_2_PI, FRAC_PI_2};

use super::exact::mul_add;

/// The sine of an angle in radians, within 2 units of the last place.
#[inline(always)]
pub fn sin(x: f32) -> f32 {
    sin_cos(x).0
}

/// The cosine, likewise.
#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sin_cos(x).1
}

/// The tangent, within 4 units of the last place.
#[inline(always)]
pub fn tan(x: f32) -> f32 {
    let (sine, cosine) = sin_cos(x);
    sine / cosine
}

/// The sine and the cosine, for the cost of one.
#[inline(always)]
pub fn sin_cos(x: f32) -> (f32, f32) {
    let (quarters, rest) = if x.abs() >= FAR { reduce_far(x) } else { reduce(x) };
    let square = rest * rest;
    let polynomial = |[a, b, c]: [f32; 3]| mul_add(mul_add(a, square, b), square, c);
    // Each has the least largest relative error up to an eighth of a turn.
    let odd = polynomial([-1.950_874_1e-4, 8.332_113e-3, -0.166_666_54]);
    let even = polynomial([2.442_568e-5, -1.388_725_1e-3, 4.166_664_6e-2]);
    let sine = mul_add(odd * square, rest, rest).copysign(rest);
    let cosine = mul_add(mul_add(even, square, -0.5), square, 1.0);

    let (sine, cosine) = if quarters & 1 == 0 { (sine, cosine) } else { (cosine, -sine) };
    let half_turn = |value: f32| f32::from_bits(value.to_bits() ^ (quarters & 2) << 30);
    (half_turn(sine), half_turn(cosine))
}

/// From here on, three floats do not hold enough of π.
const FAR: f32 = 65536.0;

/// The nearest number of quarter turns, modulo 4 at least, and the angle that is left.
#[inline(always)]
fn reduce(x: f32) -> (u32, f32) {
    /// A sum with this has no fraction, and holds the integer in its low bits.
    const ROUNDER: f32 = (3 << 22) as f32;

    let rounded = mul_add(x, FRAC_2_PI, ROUNDER);
    let quarters = rounded - ROUNDER;
    let rest = mul_add(quarters, -FRAC_PI_2, x);
    let rest = mul_add(quarters, 1.715_124_5e-15, mul_add(quarters, 4.371_139e-8, rest));
    // The sums would lose the sign of a zero.
    (rounded.to_bits(), if x == 0.0 { x } else { rest })
}

/// The same for any size, by the 96 bits of 2/π that matter at the exponent of `x`.
#[inline]
fn reduce_far(x: f32) -> (u32, f32) {
    const TWO_OVER_PI: [u128; 2] =
        [0xa2f9_836e_4e44_1529_fc27_57d1_f534_ddc0, 0xdb62_9599_3c43_9041_fe51_63ab_debb_c561];
    const QUARTER: u64 = 1 << 62;

    let ([high, low], bits) = (TWO_OVER_PI, x.to_bits());
    let (significand, shift) = (bits & 0x7f_ffff | 0x80_0000, (bits >> 23 & 0xff).wrapping_sub(56));
    let window = match shift.checked_sub(129) {
        None => high.wrapping_shr(128 - shift),
        Some(past) => high.wrapping_shl(past + 1) | low.wrapping_shr(127_u32.wrapping_sub(past)),
    };
    let turn = (window.wrapping_mul(significand.into()) >> 32) as u64;
    let turn = if x < 0.0 { turn.wrapping_neg() } else { turn };
    let quarters = turn.wrapping_add(QUARTER / 2) / QUARTER;
    let rest = turn.wrapping_sub(quarters * QUARTER).cast_signed() as f64;
    let rest = (rest * (core::f64::consts::FRAC_PI_2 / QUARTER as f64)) as f32;
    (quarters as u32, if x.is_finite() { rest } else { f32::NAN })
}
