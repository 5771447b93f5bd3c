//! The weighted sum of one channel's taps.

use super::channel::{Channel, Codec, normalize};
use super::quad::Quad;
use super::srgb;
use texref_types::lanes::lanes;

/// Blends `taps` taps of each quad, whose weights sum to `2^BITS`. The filter takes `group` quads at a time, which is
/// no more than `GROUP`.
#[inline(always)]
pub(super) fn blend<const L: usize, const BITS: i32, const GROUP: usize>(
    channel: &Channel,
    quads: &[Quad<L>],
    group: usize,
    taps: usize,
) -> [u32; L] {
    match channel.codec {
        Codec::Float => floats::<L, BITS, GROUP, Single>(channel, quads, group, taps),
        Codec::Half => floats::<L, BITS, GROUP, Half>(channel, quads, group, taps),
        Codec::Srgb => floats::<L, BITS, GROUP, Srgb>(channel, quads, group, taps),
        _ => integers::<L, BITS>(channel, quads, taps),
    }
}

/// Normalized integers are summed exactly, and then rounded to 16 bits.
#[inline(always)]
fn integers<const L: usize, const BITS: i32>(channel: &Channel, quads: &[Quad<L>], taps: usize) -> [u32; L] {
    let mut sum = [0; L];
    for quad in quads {
        for (weight, words) in quad.weight.iter().zip(&quad.words).take(taps) {
            for l in 0..L {
                sum[l] += weight[l] * channel.stored(words, l);
            }
        }
    }
    let (unsigned, signed) = (u16::MAX.into(), i16::MAX.into());
    let round = |sum: i32| (sum + (1 << (BITS - 1))) >> BITS;
    // Shifts stand in for the factor 32767 / 127.
    let stretch = |sum: i32| ((sum << (11 - BITS)) + (sum >> (BITS - 4)) + (sum >> (BITS + 4)) + 4) >> 3;
    match channel.codec {
        Codec::Unorm8 => lanes(|l| normalize(round(sum[l] * 257), unsigned)),
        Codec::Snorm8 => lanes(|l| normalize(stretch(sum[l]), signed)),
        Codec::Snorm16 => lanes(|l| normalize(round(sum[l]), signed)),
        _ => lanes(|l| normalize(round(sum[l]), unsigned)),
    }
}

/// The blend of texels that are read as integers, which only anisotropy asks for. Each quad has one tap.
pub(super) fn whole_numbers<const BITS: i32>(channel: &Channel, quads: &[Quad<1>]) -> u32 {
    let term = |quad: &Quad<1>| i64::from(quad.weight[0][0]) * channel.whole_number(&quad.words[0], 0);
    let half = if channel.bits < 32 { 1 << (BITS - 1) } else { 0 };
    ((quads.iter().map(term).sum::<i64>() + half) >> BITS) as u32
}

// What the live taps of a fetch have been seen to hold. A NaN counts as both infinities.
const INFINITY: u32 = 1;
const NEGATIVE_INFINITY: u32 = 2;
const NAN: u32 = INFINITY | NEGATIVE_INFINITY;
const NOT_NEGATIVE_ZERO: u32 = 4;

/// A texel as the filter holds it: `magnitude * 2^(exponent - WIDTH)`.
struct Tap {
    negative: bool,
    magnitude: i32,
    exponent: i32,
    seen: u32,
}

/// A format that is blended in floating point.
trait Floating {
    /// The bits of a tap's magnitude.
    const WIDTH: i32;
    /// The significant bits of a result.
    const PRECISION: i32;
    /// The exponent under which results lose precision.
    const LEAST_EXPONENT: i32;
    /// The exponent at which the accumulator starts.
    const FIRST_EXPONENT: i32 = NO_EXPONENT;
    /// The one NaN that the filter returns, as an `f32`.
    const NAN: u32;

    fn tap(stored: i32) -> Tap;
}

struct Single;
impl Floating for Single {
    const WIDTH: i32 = 28;
    const PRECISION: i32 = 24;
    const LEAST_EXPONENT: i32 = -200;
    const NAN: u32 = 0x7fff_ffff;

    #[inline(always)]
    fn tap(stored: i32) -> Tap {
        let denormal = stored & 0x7f80_0000 == 0;
        ieee_tap(if denormal { stored & i32::MIN } else { stored }, 8, 23)
    }
}

struct Half;
impl Floating for Half {
    const WIDTH: i32 = 15;
    const PRECISION: i32 = 11;
    const LEAST_EXPONENT: i32 = -13;
    const NAN: u32 = 0x7fff_e000;

    #[inline(always)]
    fn tap(stored: i32) -> Tap {
        ieee_tap(stored, 5, 10)
    }
}

struct Srgb;
impl Floating for Srgb {
    const WIDTH: i32 = srgb::WIDTH;
    const PRECISION: i32 = Half::PRECISION;
    const LEAST_EXPONENT: i32 = Half::LEAST_EXPONENT;
    const FIRST_EXPONENT: i32 = -6;
    const NAN: u32 = Half::NAN;

    #[inline(always)]
    fn tap(stored: i32) -> Tap {
        let (magnitude, exponent) = srgb::split(stored as u8);
        Tap { negative: false, magnitude, exponent, seen: NOT_NEGATIVE_ZERO }
    }
}

/// Takes an IEEE float apart, and gives it four guard bits.
#[inline(always)]
fn ieee_tap(stored: i32, exponent_bits: i32, fraction_bits: i32) -> Tap {
    let top = (1 << exponent_bits) - 1;
    let negative = (stored >> (exponent_bits + fraction_bits)) & 1 == 1;
    let (biased, fraction) = ((stored >> fraction_bits) & top, stored & ((1 << fraction_bits) - 1));
    let magnitude = (fraction | i32::from(biased > 0) << fraction_bits) << 4;
    let infinity = if negative { NEGATIVE_INFINITY } else { INFINITY };
    let special = if fraction == 0 { infinity } else { NAN };
    let ordinary = if negative && magnitude == 0 { 0 } else { NOT_NEGATIVE_ZERO };
    let seen = if biased == top { special } else { ordinary };
    Tap { negative, magnitude, exponent: biased.max(1) - top / 2 + 1, seen }
}

/// `2^exponent`.
#[inline(always)]
fn power(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Below the exponent of every tap.
const NO_EXPONENT: i32 = -150;

/// The exact sum of a slice, after its taps are cut to the exponent of the largest, and that exponent.
#[inline(always)]
fn slice_sum<const L: usize, const BITS: i32, F: Floating>(
    channel: &Channel,
    quad: &Quad<L>,
    taps: usize,
    seen: &mut [u32; L],
) -> ([f64; L], [i32; L]) {
    let mut exponent = [NO_EXPONENT; L];
    for (index, (weight, words)) in quad.weight.iter().zip(&quad.words).enumerate().take(taps) {
        for l in 0..L {
            let tap = F::tap(channel.stored(words, l));
            exponent[l] = exponent[l].max(if weight[l] > 0 { tap.exponent } else { NO_EXPONENT });
            seen[l] |= if (quad.live[l] >> index) & 1 == 1 { tap.seen } else { 0 };
        }
    }
    let mut sum = [0.0; L];
    for (weight, words) in quad.weight.iter().zip(&quad.words).take(taps) {
        for l in 0..L {
            let tap = F::tap(channel.stored(words, l));
            let cut = tap.magnitude >> (exponent[l] - tap.exponent).clamp(0, 31);
            sum[l] += f64::from(if tap.negative { -cut } else { cut }) * f64::from(weight[l]);
        }
    }
    (lanes(|l| sum[l] * power(exponent[l] - F::WIDTH - BITS)), exponent)
}

/// The hardware's sums are integers of under 48 bits times a power of two, so `f64` holds each one exactly.
#[inline(always)]
fn floats<const L: usize, const BITS: i32, const GROUP: usize, F: Floating>(
    channel: &Channel,
    quads: &[Quad<L>],
    group: usize,
    taps: usize,
) -> [u32; L] {
    let (mut total, mut exponent, mut seen) = ([0.0; L], [F::FIRST_EXPONENT; L], [0; L]);
    for slices in quads.chunks(group) {
        let mut sums = [[0.0; L]; GROUP];
        for (sum, quad) in sums.iter_mut().zip(slices) {
            let slice_exponent;
            (*sum, slice_exponent) = slice_sum::<L, BITS, F>(channel, quad, taps, &mut seen);
            exponent = lanes(|l| exponent[l].max(slice_exponent[l]));
        }
        for l in 0..L {
            // The accumulator's exponent moves in steps of four, and what falls off its end is floored.
            let last_bit = ((exponent[l] + 6) & !3) - F::WIDTH - 14;
            let align = |sum: f64| (sum * power(-last_bit)).floor();
            total[l] =
                sums.iter().fold(align(total[l]), |total, sum| total + align(sum[l])) * power(last_bit);
        }
    }
    lanes(|l| {
        let finite = round::<F>(total[l]).to_bits();
        let finite = if seen[l] == 0 { (-0.0f32).to_bits() } else { finite };
        let infinite = if seen[l] & INFINITY == 0 { f32::NEG_INFINITY } else { f32::INFINITY }.to_bits();
        let special = if seen[l] & NAN == NAN { F::NAN } else { infinite };
        if seen[l] & NAN == 0 { finite } else { special }
    })
}

/// Rounds half away from zero, and flushes what would be a denormal `f32`.
#[inline(always)]
fn round<F: Floating>(sum: f64) -> f32 {
    let exponent = ((sum.abs().to_bits() >> 52) as i32 - 1022).max(F::LEAST_EXPONENT);
    let last_bit = exponent - F::PRECISION;
    let magnitude = (sum.abs() * power(-last_bit) + 0.5).floor() * power(last_bit);
    let flushed = if magnitude < f32::MIN_POSITIVE.into() { 0.0 } else { magnitude };
    (if sum < 0.0 { -flushed } else { flushed }) as f32
}
