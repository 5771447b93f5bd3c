//! Filters made of several fetches. Each rounds operation for operation as `texref.cuh` does.

use texref_types::{CoordMode, FilterMode, Sampler};

use super::unit::fetches::Query;
use super::unit::state::TextureUnit;

/// A tap along one axis: its position in texels, and its weight.
type Tap = (f32, f32);

/// `a t^3 + b t^2 + c t + d`.
fn cubic(t: f32, [a, b, c, d]: [f32; 4]) -> f32 {
    a.mul_add(t, b).mul_add(t, c).mul_add(t, d)
}

/// `N` texel centres around `centre`, the last centre at or before the sample.
fn centred<const N: usize>(centre: f32, weights: [f32; N]) -> [Tap; N] {
    std::array::from_fn(|tap| (centre + ((tap + 1) as f32 - (N / 2) as f32), weights[tap]))
}

fn tent(centre: f32, t: f32) -> [Tap; 2] {
    centred(centre, [1.0 - t, t])
}

fn catmull_rom(centre: f32, t: f32) -> [Tap; 4] {
    let weights =
        [[-0.5, 1.0, -0.5, 0.0], [1.5, -2.5, 0.0, 1.0], [-1.5, 2.0, 0.5, 0.0], [0.5, -0.5, 0.0, 0.0]];
    centred(centre, weights.map(|coefficients| cubic(t, coefficients)))
}

fn spline(centre: f32, t: f32) -> [Tap; 4] {
    const SIXTH: f32 = 1.0 / 6.0;
    let weights = [
        [-SIXTH, 0.5, -0.5, SIXTH],
        [0.5, -1.0, 0.0, 2.0 / 3.0],
        [-0.5, 0.5, 0.5, SIXTH],
        [SIXTH, 0.0, 0.0, 0.0],
    ];
    centred(centre, weights.map(|coefficients| cubic(t, coefficients)))
}

/// The spline's weights are positive, so one linear fetch between two texels stands for both.
fn paired_spline(centre: f32, t: f32) -> [Tap; 2] {
    let [a, b, c, d] = spline(centre, t);
    [(a, b), (c, d)]
        .map(|((position, first), (_, second))| (position + second / (first + second), first + second))
}

impl TextureUnit<'_> {
    /// Indices that every address mode maps as it does these, but whose centres a normalized float can name.
    pub(super) fn nearby<const N: usize>(&self, indices: [i32; N]) -> [f32; N] {
        std::array::from_fn(|axis| {
            let (index, period) = (indices[axis], 2 * self.size[axis] as i32);
            let is_far = index.unsigned_abs() >= 1 << 20;
            (if is_far { index % period + index.signum() * period } else { index }) as f32
        })
    }

    /// The sample at the centre of the texel whose indices are the query's coordinates.
    pub(super) fn texel(&self, query: Query) -> [u32; 4] {
        let coords = std::array::from_fn(|axis| self.coordinate(axis, query.coords[axis] + 0.5));
        // A normalized coordinate can miss the centre, and a linear filter would then blend in a neighbour.
        let Sampler { coords: range, filter, .. } = self.descriptor.sampler;
        let filter = if range == CoordMode::Normalized { FilterMode::Point } else { filter };
        self.sample_with(filter, Query { coords, ..query })
    }

    pub(super) fn sample_exact(&self, query: Query) -> [u32; 4] {
        self.filter(tent, query)
    }

    pub(super) fn sample_cubic(&self, query: Query) -> [u32; 4] {
        match self.descriptor.sampler.filter {
            FilterMode::Point => self.filter(spline, query),
            FilterMode::Linear => self.filter(paired_spline, query),
        }
    }

    pub(super) fn sample_catmull_rom(&self, query: Query) -> [u32; 4] {
        self.filter(catmull_rom, query)
    }

    /// How many texels one unit of a coordinate spans.
    fn texels_per_unit(&self, axis: usize) -> f32 {
        match self.descriptor.sampler.coords {
            CoordMode::Unnormalized => 1.0,
            CoordMode::Normalized => self.size[axis] as f32,
        }
    }

    fn coordinate(&self, axis: usize, texels: f32) -> f32 {
        texels * self.texels_per_unit(axis).recip()
    }

    fn filter<const N: usize>(&self, taps: fn(f32, f32) -> [Tap; N], query: Query) -> [u32; 4] {
        // Arithmetic on a GPU has one NaN.
        let bits = |sum: f32| if sum.is_nan() { 0x7fff_ffff } else { sum.to_bits() };
        self.filter_axes(taps, query, self.descriptor.shape.rank()).map(bits)
    }

    /// Sums the taps of the last of `axes`, first to last, each filtered along the axes before it.
    fn filter_axes<const N: usize>(
        &self,
        taps: fn(f32, f32) -> [Tap; N],
        mut query: Query,
        axes: usize,
    ) -> [f32; 4] {
        let Some(axis) = axes.checked_sub(1) else { return self.sample(query).map(f32::from_bits) };
        let shifted = query.coords[axis] * self.texels_per_unit(axis) - 0.5;
        let index = shifted.floor();
        taps(index + 0.5, shifted - index).into_iter().fold([0.0; 4], |sum, (position, weight)| {
            query.coords[axis] = self.coordinate(axis, position);
            let tap = self.filter_axes(taps, query, axis);
            std::array::from_fn(|channel| weight.mul_add(tap[channel], sum[channel]))
        })
    }
}
