//! The four taps of one slice: their places and their weights.

use super::axis::{OUTSIDE, Span};
use super::channel::Channels;
use texref_types::lanes::lanes;

pub(super) const WEIGHT_BITS: i32 = 8;
/// The sum of a fetch's weights.
pub(super) const WHOLE: i32 = 1 << WEIGHT_BITS;

/// The taps of one slice, in the order (x0, y0), (x1, y0), (x0, y1), (x1, y1).
#[derive(Clone, Copy)]
pub(super) struct Quad<const L: usize> {
    /// Each tap's place in its level. The border is past the end.
    pub index: [[usize; L]; 4],
    pub weight: [[i32; L]; 4],
    /// A bit for each tap that takes part, as it may though its weight rounds to 0. A NaN there spreads.
    pub live: [u32; L],
    /// Each tap's texel, as up to four words.
    pub words: [[[u32; L]; 4]; 4],
}

impl<const L: usize> Quad<L> {
    pub const EMPTY: Self =
        Self { index: [[0; L]; 4], weight: [[0; L]; 4], live: [0; L], words: [[[0; L]; 4]; 4] };

    /// Splits `share` along x and then along y, so that the four weights sum to it.
    #[inline(always)]
    pub fn weigh(&mut self, x: &[i32; L], y: &[i32; L], share: &[i32; L]) {
        for l in 0..L {
            let right = part(x[l], share[l]);
            let left = share[l] - right;
            let (first, last) = (part(WHOLE - y[l], left), part(y[l], right));
            self.weight[0][l] = first;
            self.weight[1][l] = right - last;
            self.weight[2][l] = left - first;
            self.weight[3][l] = last;
            let (columns, rows) =
                (if x[l] > 0 { 0b1111 } else { 0b0101 }, if y[l] > 0 { 0b1111 } else { 0b0011 });
            self.live[l] = if share[l] > 0 { columns & rows } else { 0 };
        }
    }

    /// Only with a border can an index be outside.
    #[inline(always)]
    pub fn place(
        &mut self,
        taps: usize,
        [x, y]: [&Span<L>; 2],
        z: &[i32; L],
        size: &[[i32; L]; 3],
        has_border: bool,
    ) {
        for (pair, y) in self.index[..taps].chunks_mut(2).zip(&y.index) {
            let rows: [usize; L] = lanes(|l| row_start(y[l], z[l], size[0][l], size[1][l]));
            for (index, x) in pair.iter_mut().zip(&x.index) {
                for l in 0..L {
                    let is_outside = has_border && x[l].min(y[l]).min(z[l]) == OUTSIDE;
                    index[l] =
                        if is_outside { usize::MAX } else { rows[l].wrapping_add(x[l] as u32 as usize) };
                }
            }
        }
    }

    /// The taps of the first lane, with a lane for each channel.
    #[inline(always)]
    pub fn by_channel(&self, channels: &Channels) -> Quad<4> {
        let mut quad = Quad { live: [self.live[0]; 4], ..Quad::EMPTY };
        for tap in 0..4 {
            quad.weight[tap] = [self.weight[tap][0]; 4];
            quad.words[tap] = channels.spread(lanes(|word| self.words[tap][word][0]));
        }
        quad
    }
}

/// `fraction` 256ths of `share`, rounded half up.
#[inline(always)]
pub(super) fn part(fraction: i32, share: i32) -> i32 {
    (fraction * share + WHOLE / 2) >> 8
}

/// The place of a row's first texel in its level.
#[inline(always)]
pub(super) fn row_start(y: i32, z: i32, width: i32, height: i32) -> usize {
    let wide = |value: i32| value as u32 as usize;
    let row = wide(z).wrapping_mul(wide(height)).wrapping_add(wide(y));
    row.wrapping_mul(wide(width))
}
