//! Filters made of several fetches, for the twin, kernels in Rust and resampling. Each rounds operation for operation
//! as `texref.cuh` does.
//!
//! They work on `L` samples side by side, which a CPU turns into vector instructions. A kernel has one.

#![allow(clippy::needless_range_loop, reason = "plain loops are sure to be inlined and unrolled")]

use crate::lanes::{Coordinates, Values, lanes, result_words, unrolled, value};
use crate::math::{floor, mul_add, round_ties_even};
use crate::taps::{Profile, Tap};

/// A value, and its change along x, y and z for each unit of the coordinates.
pub type WithGradient<const L: usize> = (Values<L>, [Values<L>; 3]);

/// A lone sample as a value, and as one more for each of the first `N` axes.
#[inline(always)]
pub fn with_gradient<V: bytemuck::Pod, const N: usize>((sample, gradient): WithGradient<1>) -> (V, [V; N]) {
    (value(result_words(sample)), core::array::from_fn(|axis| value(result_words(gradient[axis]))))
}

/// How a texture's coordinates lie on its texels.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    /// The texels along x, y and z.
    pub size: [u32; 3],
    /// How many of those axes are blended.
    pub rank: usize,
    /// Whether coordinates run from 0 to 1.
    pub is_normalized: bool,
}

impl Lattice {
    /// How many texels one unit of a coordinate spans.
    #[inline(always)]
    pub fn texels_per_unit(self, axis: usize) -> f32 {
        if self.is_normalized { self.size[axis] as f32 } else { 1.0 }
    }

    /// The coordinate of a position in texels.
    #[inline(always)]
    pub fn coordinate(self, axis: usize, texels: f32) -> f32 {
        texels * self.texels_per_unit(axis).recip()
    }

    /// The centre of a texel, or for a far one, a centre that every address mode maps alike and that a normalized
    /// float can name.
    #[inline(always)]
    pub fn centre(self, indices: &[i32]) -> [f32; 3] {
        let mut coords = [0.0; 3];
        for axis in 0..indices.len() {
            let (index, period) = (indices[axis], (2 * self.size[axis] as i32).max(2));
            let is_far = self.is_normalized && index.unsigned_abs() >= 1 << 20;
            let near = if is_far { index % period + index.signum() * period } else { index };
            coords[axis] = self.coordinate(axis, near as f32 + 0.5);
        }
        coords
    }

    /// The weighted sum of `sample` around `coords`.
    #[inline(always)]
    pub fn filter<const N: usize, const L: usize>(
        self,
        profile: Profile<N>,
        coords: &Coordinates<L>,
        sample: &impl Fn(&Coordinates<L>) -> Values<L>,
    ) -> Values<L> {
        self.sum(profile, None, coords, sample)
    }

    /// That sum, and its derivatives. They share fetches, which a GPU's compiler makes once.
    #[inline(always)]
    pub fn filter_with_gradient<const N: usize, const L: usize>(
        self,
        profile: Profile<N>,
        coords: &Coordinates<L>,
        sample: &impl Fn(&Coordinates<L>) -> Values<L>,
    ) -> WithGradient<L> {
        let gradient = self.gradient(
            #[inline(always)]
            |axis| self.sum(profile, Some(axis), coords, sample),
        );
        (self.sum(profile, None, coords, sample), gradient)
    }

    /// The hardware's linear sample, and its slope towards the farther texel along each axis: one more fetch for each.
    #[inline(always)]
    pub fn sample_with_gradient<const L: usize>(
        self,
        coords: &Coordinates<L>,
        sample: &impl Fn(&Coordinates<L>) -> Values<L>,
    ) -> WithGradient<L> {
        let (value, mut ends, mut distances) = (sample(coords), [[[0.0; L]; 4]; 3], [[0.0; L]; 3]);
        // A GPU does not start a fetch ahead of a division, so all fetches come first.
        unrolled::<3>(
            #[inline(always)]
            |axis| {
                if axis < self.rank {
                    let mut moved = *coords;
                    for l in 0..L {
                        let (centre, t) = self.cell(axis, coords[axis][l]);
                        let far = if t < 0.5 { 1.0 } else { 0.0 };
                        moved[axis][l] = self.coordinate(axis, centre + far);
                        // The first sample was taken at the nearest 256th of a texel.
                        distances[axis][l] = far - round_ties_even(t * 256.0) / 256.0;
                    }
                    ends[axis] = sample(&moved);
                }
            },
        );
        let gradient = self.gradient(
            #[inline(always)]
            |axis| {
                let reciprocals: [f32; L] = lanes(|l| distances[axis][l].recip());
                each_channel(
                    #[inline(always)]
                    |channel, l| (ends[axis][channel][l] - value[channel][l]) * reciprocals[l],
                )
            },
        );
        (value, gradient)
    }

    /// From a slope for each texel, along each blended axis.
    #[inline(always)]
    fn gradient<const L: usize>(self, slope: impl Fn(usize) -> Values<L>) -> [Values<L>; 3] {
        macro_rules! along {
            ($axis:literal) => {
                if $axis < self.rank {
                    let slope = slope($axis);
                    each_channel(|channel, l| slope[channel][l] * self.texels_per_unit($axis))
                } else {
                    [[0.0; L]; 4]
                }
            };
        }
        [along!(0), along!(1), along!(2)]
    }

    /// The last texel centre at or before a coordinate, and the distance from it, both in texels.
    #[inline(always)]
    fn cell(self, axis: usize, coordinate: f32) -> (f32, f32) {
        let shifted = coordinate * self.texels_per_unit(axis) - 0.5;
        let index = floor(shifted);
        (index + 0.5, shifted - index)
    }

    /// Each axis sums its taps from first to last, x innermost. Along `derived`, they are those of the derivative.
    #[inline(always)]
    fn sum<const N: usize, const L: usize>(
        self,
        profile: Profile<N>,
        derived: Option<usize>,
        coords: &Coordinates<L>,
        sample: &impl Fn(&Coordinates<L>) -> Values<L>,
    ) -> Values<L> {
        let along_x = self.taps(0, profile, derived, coords);
        let along_y = self.taps(1, profile, derived, coords);
        let along_z = self.taps(2, profile, derived, coords);
        self.sum_along(
            2,
            &along_z,
            #[inline(always)]
            |z| {
                self.sum_along(
                    1,
                    &along_y,
                    #[inline(always)]
                    |y| {
                        self.sum_along(
                            0,
                            &along_x,
                            #[inline(always)]
                            |x| sample(&[*x, *y, *z]),
                        )
                    },
                )
            },
        )
    }

    /// For each tap along an axis, its coordinates and its weights.
    #[inline(always)]
    fn taps<const N: usize, const L: usize>(
        self,
        axis: usize,
        profile: Profile<N>,
        derived: Option<usize>,
        coords: &Coordinates<L>,
    ) -> [[[f32; L]; 2]; N] {
        let mut all = [[[0.0; L]; 2]; N];
        for l in 0..if axis < self.rank { L } else { 0 } {
            let (centre, t) = self.cell(axis, coords[axis][l]);
            let taps: [Tap; N] = profile.taps(derived == Some(axis), centre, t);
            for tap in 0..N {
                (all[tap][0][l], all[tap][1][l]) = (self.coordinate(axis, taps[tap].0), taps[tap].1);
            }
        }
        all
    }

    #[inline(always)]
    fn sum_along<const N: usize, const L: usize>(
        self,
        axis: usize,
        taps: &[[[f32; L]; 2]; N],
        value: impl Fn(&[f32; L]) -> Values<L>,
    ) -> Values<L> {
        let mut sum = [[0.0; L]; 4];
        for [coordinates, weights] in taps {
            let value = value(coordinates);
            if axis >= self.rank {
                return value;
            }
            for channel in 0..4 {
                sum[channel] = lanes(|l| mul_add(weights[l], value[channel][l], sum[channel][l]));
            }
        }
        sum
    }
}

#[inline(always)]
fn each_channel<const L: usize>(value: impl Fn(usize, usize) -> f32) -> Values<L> {
    [lanes(|l| value(0, l)), lanes(|l| value(1, l)), lanes(|l| value(2, l)), lanes(|l| value(3, l))]
}
