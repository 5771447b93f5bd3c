//! From a coordinate to two texel indices and the weight between them, along one axis.

use texref_types::{AddressMode, FilterMode};

use texref_types::lanes::lanes;

/// The longest axis of any array on a GPU. Positions along it fit 32 bits.
pub(super) const LONGEST_AXIS: usize = 1 << 17;
/// The fraction bits in which normalized coordinates are held here. The hardware keeps this many at most.
pub(super) const NORMAL_BITS: i32 = 23;
/// The fraction bits of a position in texels: the weight's eight, and one to round with.
const TEXEL_BITS: i32 = 9;
/// The index of a texel in the border.
pub(super) const OUTSIDE: i32 = -1;

/// `floor(x * 2^bits)`, modulo `2^32`, after limiting `x` to `-limit..=limit`. NaN and denormals count as 0.
///
/// It has no cast from float to integer, since those saturate, and so do not become vector instructions.
#[inline(always)]
pub(super) fn fixed(x: f32, limit: f32, bits: i32) -> i32 {
    /// A whole number that is added to this is in the low bits of the sum.
    const CARRIER: f64 = (3_u64 << 51) as f64;

    let limited = if x < limit { x } else { limit };
    let limited = if limited > -limit { limited } else { -limit };
    let whole = (f64::from((limited * (1 << bits) as f32).floor()) + CARRIER).to_bits() as i32;
    if x.abs() >= f32::MIN_POSITIVE { whole } else { 0 }
}

/// Unnormalized coordinates as positions in texels.
#[inline(always)]
pub(super) fn unnormalized<const L: usize>(x: &[f32; L]) -> [i32; L] {
    lanes(|l| fixed(x[l], 2.0 * LONGEST_AXIS as f32, TEXEL_BITS))
}

/// Normalized coordinates in fixed point.
#[inline(always)]
pub(super) fn normalized<const L: usize>(x: &[f32; L], mode: AddressMode) -> [i32; L] {
    let limit = match mode {
        // Every float from here on is even, so it starts a period.
        AddressMode::Wrap | AddressMode::Mirror => (1 << 24) as f32,
        // No probe reaches back from here, even where a level is one texel wide.
        AddressMode::Clamp | AddressMode::Border => 17.0,
    };
    lanes(|l| fixed(x[l], limit, NORMAL_BITS))
}

/// Fixed-point normalized coordinates as positions in texels, after cutting them to `precision` fraction bits.
#[inline(always)]
pub(super) fn scale<const L: usize>(
    unit: &[i32; L],
    mode: AddressMode,
    size: &[i32; L],
    precision: &[i32; L],
) -> [i32; L] {
    const SPLIT: i32 = NORMAL_BITS - TEXEL_BITS;
    let period = match mode {
        AddressMode::Wrap => (1 << NORMAL_BITS) - 1,
        AddressMode::Mirror => (2 << NORMAL_BITS) - 1,
        AddressMode::Clamp | AddressMode::Border => !0,
    };
    lanes(|l| {
        let unit = unit[l] & period & (!0 << (NORMAL_BITS - precision[l]));
        // In two halves, so that the exact product needs only 32 bits.
        (unit >> SPLIT) * size[l] + (((unit & ((1 << SPLIT) - 1)) * size[l]) >> SPLIT)
    })
}

/// Moves positions by `offset` 128ths of a texel.
#[inline(always)]
pub(super) fn shift<const L: usize>(
    position: &[i32; L],
    offset: i32,
    mode: AddressMode,
    size: &[i32; L],
) -> [i32; L] {
    lanes(|l| {
        let moved = position[l] + (offset << (TEXEL_BITS - 7));
        match mode {
            AddressMode::Wrap => moved.rem_euclid(size[l] << TEXEL_BITS),
            AddressMode::Mirror => moved.rem_euclid((2 * size[l]) << TEXEL_BITS),
            AddressMode::Clamp | AddressMode::Border => moved,
        }
    })
}

/// The two texels that a fetch reads along one axis.
#[derive(Clone, Copy)]
pub(super) struct Span<const L: usize> {
    /// The first texel, before the address mode.
    pub start: [i32; L],
    /// Both texels, after it.
    pub index: [[i32; L]; 2],
    /// The second texel's weight, in 256ths.
    pub fraction: [i32; L],
}

impl<const L: usize> Span<L> {
    /// The first texel of an axis that is not blended.
    pub const FIRST: Self = Self { start: [0; L], index: [[0; L]; 2], fraction: [0; L] };

    /// Moves it to `position`. A batch is slower if this returns a new span, which is then copied.
    #[inline(always)]
    pub fn locate(&mut self, position: &[i32; L], size: &[i32; L], mode: AddressMode, filter: FilterMode) {
        let from_centre: [i32; L] = match filter {
            FilterMode::Point => lanes(|l| position[l] >> TEXEL_BITS << 8),
            FilterMode::Linear => lanes(|l| ((position[l] + 1) >> 1) - 128),
        };
        let start: [i32; L] = lanes(|l| from_centre[l] >> 8);
        if L == 1 && (start[0] as u32) < (size[0] - 1) as u32 {
            // A lone fetch need not wait for the address mode, since the processor predicts this branch.
            let (index, fraction) = ([start, [start[0] + 1; L]], [from_centre[0] & 255; L]);
            return *self = Self { start, index, fraction };
        }
        // Past the outer centres a clamped axis does not blend a texel with itself, which would round differently.
        let blends = |l: usize| (mode != AddressMode::Clamp) | ((start[l] as u32) < (size[l] - 1) as u32);
        self.start = start;
        self.index[0] = address(&start, 0, size, mode);
        self.index[1] = address(&start, 1, size, mode);
        self.fraction = lanes(|l| from_centre[l] & if blends(l) { 255 } else { 0 });
    }
}

/// Applies the address mode to `start + step`. A repeating axis is at most one texel outside its period.
#[inline(always)]
fn address<const L: usize>(start: &[i32; L], step: i32, size: &[i32; L], mode: AddressMode) -> [i32; L] {
    let index = |l: usize| start[l] + step;
    let inside = |l: usize| (index(l) as u32) < size[l] as u32;
    match mode {
        AddressMode::Clamp => lanes(|l| index(l).min(size[l] - 1).max(0)),
        AddressMode::Wrap => lanes(|l| if inside(l) { index(l) } else { size[l] - index(l).abs() }),
        AddressMode::Mirror => lanes(|l| index(l).min(2 * size[l] - 1 - index(l)).max(0)),
        AddressMode::Border => lanes(|l| if inside(l) { index(l) } else { OUTSIDE }),
    }
}
