//! Filters made of several fetches, for the twin and for kernels in Rust. Each rounds operation for operation as
//! `texref.cuh` does.

#![allow(clippy::needless_range_loop, reason = "plain loops are sure to be inlined and unrolled")]

use crate::math::{floor, mul_add};

/// A tap along one axis: its position in texels, and its weight.
pub type Tap = (f32, f32);

/// A filter along one axis: its taps, from the last texel centre at or before the sample, and the distance from that.
pub trait Taps<const N: usize>: Fn(f32, f32) -> [Tap; N] + Copy {}
impl<const N: usize, F: Fn(f32, f32) -> [Tap; N] + Copy> Taps<N> for F {}

/// `a t^3 + b t^2 + c t + d`.
#[inline(always)]
fn cubic(t: f32, [a, b, c, d]: [f32; 4]) -> f32 {
    mul_add(mul_add(mul_add(a, t, b), t, c), t, d)
}

/// The four texel centres around a sample, each weighted by its cubic.
#[inline(always)]
fn cubics(centre: f32, t: f32, [a, b, c, d]: [[f32; 4]; 4]) -> [Tap; 4] {
    [
        (centre - 1.0, cubic(t, a)),
        (centre, cubic(t, b)),
        (centre + 1.0, cubic(t, c)),
        (centre + 2.0, cubic(t, d)),
    ]
}

/// Linear interpolation.
#[inline(always)]
pub fn tent(centre: f32, t: f32) -> [Tap; 2] {
    [(centre, 1.0 - t), (centre + 1.0, t)]
}

/// The Catmull-Rom spline.
#[inline(always)]
pub fn catmull_rom(centre: f32, t: f32) -> [Tap; 4] {
    cubics(
        centre,
        t,
        [[-0.5, 1.0, -0.5, 0.0], [1.5, -2.5, 0.0, 1.0], [-1.5, 2.0, 0.5, 0.0], [0.5, -0.5, 0.0, 0.0]],
    )
}

/// The cubic B-spline.
#[inline(always)]
pub fn spline(centre: f32, t: f32) -> [Tap; 4] {
    const SIXTH: f32 = 1.0 / 6.0;
    let weights = [
        [-SIXTH, 0.5, -0.5, SIXTH],
        [0.5, -1.0, 0.0, 2.0 / 3.0],
        [-0.5, 0.5, 0.5, SIXTH],
        [SIXTH, 0.0, 0.0, 0.0],
    ];
    cubics(centre, t, weights)
}

/// The same over a `Linear` texture. Its weights are positive, so one fetch between two texels stands for both.
#[inline(always)]
pub fn paired_spline(centre: f32, t: f32) -> [Tap; 2] {
    let [a, b, c, d] = spline(centre, t);
    [pair(a, b), pair(c, d)]
}

#[inline(always)]
fn pair((position, first): Tap, (_, second): Tap) -> Tap {
    (position + second / (first + second), first + second)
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

    /// The weighted sum of `sample` around `coords`, as bits. Each axis sums its taps from first to last, x innermost.
    #[inline(always)]
    pub fn filter<const N: usize>(
        self,
        taps: impl Taps<N>,
        coords: [f32; 3],
        sample: impl Fn([f32; 3]) -> [u32; 4],
    ) -> [u32; 4] {
        let [along_x, along_y, along_z] =
            [self.taps(0, taps, coords), self.taps(1, taps, coords), self.taps(2, taps, coords)];
        let sum = self.sum(
            2,
            along_z,
            #[inline(always)]
            |z| {
                self.sum(
                    1,
                    along_y,
                    #[inline(always)]
                    |y| {
                        self.sum(
                            0,
                            along_x,
                            #[inline(always)]
                            |x| bytemuck::must_cast(sample([x, y, z])),
                        )
                    },
                )
            },
        );
        [bits(sum[0]), bits(sum[1]), bits(sum[2]), bits(sum[3])]
    }

    /// The taps along an axis, with their positions as coordinates.
    #[inline(always)]
    fn taps<const N: usize>(self, axis: usize, taps: impl Taps<N>, coords: [f32; 3]) -> [Tap; N] {
        let shifted = coords[axis] * self.texels_per_unit(axis) - 0.5;
        let index = floor(shifted);
        let mut taps = taps(index + 0.5, shifted - index);
        for tap in 0..N {
            taps[tap].0 = self.coordinate(axis, taps[tap].0);
        }
        taps
    }

    #[inline(always)]
    fn sum<const N: usize>(self, axis: usize, taps: [Tap; N], value: impl Fn(f32) -> [f32; 4]) -> [f32; 4] {
        let mut sum = [0.0; 4];
        for tap in 0..N {
            let ((coordinate, weight), is_blended) = (taps[tap], axis < self.rank);
            let value = value(if is_blended { coordinate } else { 0.0 });
            if !is_blended {
                return value;
            }
            for channel in 0..4 {
                sum[channel] = mul_add(weight, value[channel], sum[channel]);
            }
        }
        sum
    }
}

/// Arithmetic on a GPU has one NaN.
#[inline(always)]
fn bits(sum: f32) -> u32 {
    if cfg!(not(texref_gpu)) && sum.is_nan() { 0x7fff_ffff } else { sum.to_bits() }
}
