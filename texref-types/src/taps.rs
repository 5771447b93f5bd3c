//! The taps of each filter along one axis.

use crate::math::mul_add;

/// A position in texels, and its weight.
pub type Tap = (f32, f32);

/// A filter of `N` taps along each axis.
#[derive(Clone, Copy, Debug)]
pub struct Profile<const N: usize> {
    /// Which of the two filters of that many taps it is.
    is_spline: bool,
    /// Whether a paired spline has exact weights on a texel's centre, so that coefficients give back their samples.
    is_exact_on_centres: bool,
}

/// Linear interpolation.
pub const TENT: Profile<2> = Profile::plain(false);
/// The cubic B-spline over a `Linear` texture, where one fetch between two texels stands for both.
pub const PAIRED_SPLINE: Profile<2> = Profile::plain(true);
/// The Catmull-Rom spline.
pub const CATMULL_ROM: Profile<4> = Profile::plain(false);
/// The cubic B-spline.
pub const SPLINE: Profile<4> = Profile::plain(true);

const SIXTH: f32 = 1.0 / 6.0;
/// For each of four texels, the `a t^3 + b t^2 + c t + d` that is its weight.
type Cubics = [[f32; 4]; 4];
const CATMULL_ROM_CUBICS: Cubics =
    [[-0.5, 1.0, -0.5, 0.0], [1.5, -2.5, 0.0, 1.0], [-1.5, 2.0, 0.5, 0.0], [0.5, -0.5, 0.0, 0.0]];
const SPLINE_CUBICS: Cubics = [
    [-SIXTH, 0.5, -0.5, SIXTH],
    [0.5, -1.0, 0.0, 2.0 / 3.0],
    [-0.5, 0.5, 0.5, SIXTH],
    [SIXTH, 0.0, 0.0, 0.0],
];

impl<const N: usize> Profile<N> {
    const fn plain(is_spline: bool) -> Self {
        Self { is_spline, is_exact_on_centres: false }
    }

    /// The B-spline of that many taps over prefiltered coefficients, or else the other filter.
    #[inline(always)]
    pub fn interpolating(is_spline: bool) -> Self {
        Self { is_spline, is_exact_on_centres: true }
    }

    /// The taps of the filter, or of its derivative, at the distance `t` after the texel centre `centre`.
    #[inline(always)]
    pub fn taps(self, is_derived: bool, centre: f32, t: f32) -> [Tap; N] {
        let four = |cubics| cubic_taps(cubics, is_derived, centre, t);
        let [a, b, c, d] = match (N, self.is_spline) {
            (2, false) if is_derived => [(centre, -1.0), (centre + 1.0, 1.0), (0.0, 0.0), (0.0, 0.0)],
            (2, false) => [(centre, 1.0 - t), (centre + 1.0, t), (0.0, 0.0), (0.0, 0.0)],
            (2, true) => {
                let [a, b, c, d] = four(SPLINE_CUBICS);
                // On a centre the weights are 1/6, 4/6 and 1/6. That is a third of (1/2, 1/2) and two thirds of
                // (3/4, 1/4), which the texture unit holds exactly.
                let is_on_centre = self.is_exact_on_centres && !is_derived && t == 0.0;
                let first = if is_on_centre { (centre - 0.5, 1.0 / 3.0) } else { pair(a, b) };
                let second = if is_on_centre { (centre + 0.25, 2.0 / 3.0) } else { pair(c, d) };
                [first, second, (0.0, 0.0), (0.0, 0.0)]
            }
            (_, false) => four(CATMULL_ROM_CUBICS),
            (_, true) => four(SPLINE_CUBICS),
        };
        crate::lanes::lanes(|tap| [a, b, c, d][tap])
    }

    /// The weight of a texel whose centre is at that distance from the sample, for `TENT` and `CATMULL_ROM`.
    #[inline(always)]
    pub fn weight(self, distance: f32) -> f32 {
        let (distance, [far, near, ..]) = (distance.abs(), CATMULL_ROM_CUBICS);
        match N {
            2 => (1.0 - distance).max(0.0),
            _ if distance < 1.0 => cubic(near, false, distance),
            _ if distance < 2.0 => cubic(far, false, distance - 1.0),
            _ => 0.0,
        }
    }
}

#[inline(always)]
fn cubic([a, b, c, d]: [f32; 4], is_derived: bool, t: f32) -> f32 {
    if is_derived {
        mul_add(mul_add(3.0 * a, t, 2.0 * b), t, c)
    } else {
        mul_add(mul_add(mul_add(a, t, b), t, c), t, d)
    }
}

#[inline(always)]
fn cubic_taps([a, b, c, d]: Cubics, is_derived: bool, centre: f32, t: f32) -> [Tap; 4] {
    [
        (centre - 1.0, cubic(a, is_derived, t)),
        (centre, cubic(b, is_derived, t)),
        (centre + 1.0, cubic(c, is_derived, t)),
        (centre + 2.0, cubic(d, is_derived, t)),
    ]
}

/// The two weights have one sign, in the spline and in its derivative.
#[inline(always)]
fn pair((position, first): Tap, (_, second): Tap) -> Tap {
    (position + second / (first + second), first + second)
}
