//! From pixels of the target to positions in the source, and to the values there.

use texref_types::filters::{Lattice, WithGradient};
use texref_types::lanes::{Coordinates, Values, lanes};
use texref_types::math::{floor, mul_add};
use texref_types::taps::{Profile, TENT};

use crate::job::{Job, Lookup, Source, Weights};

/// Far outside any texture, and near enough for a float to tell its texels apart.
pub const FAR: f32 = (1 << 20) as f32;

/// x, y and z of `L` pixels.
pub type Pixels<const L: usize> = [[u32; L]; 3];

/// The data of a map. Only the one that the job's [`Lookup`] names is asked for.
pub trait MapData<const L: usize> {
    /// The entries of those pixels.
    fn listed(&self, pixels: &Pixels<L>) -> Coordinates<L>;
    /// Their shifts, from [the field](crate::field).
    fn shifts(&self, pixels: &Pixels<L>) -> Coordinates<L>;
}

/// Where those pixels come from, in texels of a source with `RANK` blended axes. A NaN is far before the first texel.
#[inline(always)]
pub fn positions<const RANK: usize, const L: usize>(
    job: &Job,
    data: &impl MapData<L>,
    pixels: &Pixels<L>,
) -> Coordinates<L> {
    let mut points = each_axis::<RANK, L>(|axis, l| pixels[axis][l] as f32 + 0.5);
    match job.lookup {
        Lookup::Centre | Lookup::Projected => {}
        // An infinity would spoil the other axes, through the matrix's zeros.
        Lookup::Listed => points = between::<RANK, L>(&data.listed(pixels), &[[-FAR, FAR]; 3]),
        Lookup::Displaced => {
            let shifts = data.shifts(pixels);
            points = each_axis::<RANK, L>(|axis, l| {
                mul_add(shifts[axis][l], job.field_gain[axis], points[axis][l])
            });
        }
    }
    let moved = transformed::<RANK, L>(&job.matrix, &points);
    let mut positions = each_axis::<RANK, L>(|axis, l| moved[axis][l]);
    if RANK == 2 && job.lookup == Lookup::Projected {
        let reciprocals: [f32; L] = lanes(|l| moved[2][l].recip());
        positions = each_axis::<RANK, L>(|axis, l| moved[axis][l] * reciprocals[l]);
    }
    let near = between::<RANK, L>(&positions, &[[-FAR, FAR]; 3]);
    if job.is_nearest { each_axis::<RANK, L>(|axis, l| floor(near[axis][l]) + 0.5) } else { near }
}

/// Clamps each axis. A NaN becomes the first end.
#[inline(always)]
fn between<const RANK: usize, const L: usize>(
    points: &Coordinates<L>,
    ends: &[[f32; 2]; 3],
) -> Coordinates<L> {
    each_axis::<RANK, L>(|axis, l| {
        let [first, last] = ends[axis];
        let point = if points[axis][l] > first { points[axis][l] } else { first };
        if point < last { point } else { last }
    })
}

#[inline(always)]
fn transformed<const RANK: usize, const L: usize>(
    matrix: &[[f32; 4]; 3],
    points: &Coordinates<L>,
) -> Coordinates<L> {
    let mut moved = [[0.0; L]; 3];
    for row in 0..3 {
        moved[row] = [matrix[row][3]; L];
        // Lanes on a GPU share x and z, so y comes last.
        for axis in [2, 0, 1] {
            if axis < RANK {
                moved[row] = lanes(|l| mul_add(matrix[row][axis], points[axis][l], moved[row][l]));
            }
        }
    }
    moved
}

#[inline(always)]
fn each_axis<const RANK: usize, const L: usize>(value: impl Fn(usize, usize) -> f32) -> Coordinates<L> {
    [lanes(|l| value(0, l)), lanes(|l| value(1, l)), if RANK > 2 { lanes(|l| value(2, l)) } else { [0.0; L] }]
}

/// Positions here are always in texels.
#[inline(always)]
fn lattice(job: &Job, rank: usize) -> Lattice {
    Lattice { size: job.size, rank, is_normalized: false }
}

/// The values at those positions. `TAPS` is that of the job's weights.
#[inline(always)]
pub fn values<const RANK: usize, const TAPS: usize, const L: usize>(
    job: &Job,
    source: &impl Source<L>,
    positions: &Coordinates<L>,
) -> Values<L> {
    if TAPS == 1 {
        return source.sample(positions);
    }
    let positions = &between::<RANK, L>(positions, &job.ends);
    lattice(job, RANK).filter(
        Profile::<TAPS>::interpolating(job.weights.is_spline()),
        positions,
        &sampler(source),
    )
}

#[inline(always)]
fn sampler<const L: usize>(source: &impl Source<L>) -> impl Fn(&Coordinates<L>) -> Values<L> {
    #[inline(always)]
    |positions| source.sample(positions)
}

/// The first channel at those positions, and its change along x, y and z for each texel.
#[inline(always)]
pub fn gradients<const RANK: usize, const L: usize>(
    job: &Job,
    source: &impl Source<L>,
    wanted: &Coordinates<L>,
) -> Values<L> {
    let (lattice, sample, positions) =
        (lattice(job, RANK), &sampler(source), &between::<RANK, L>(wanted, &job.ends));
    let (value, [x, y, z]): WithGradient<L> = match job.weights {
        Weights::Hardware => lattice.sample_with_gradient(positions, sample),
        Weights::Tent => lattice.filter_with_gradient(TENT, positions, sample),
        Weights::PairedSpline => {
            lattice.filter_with_gradient(Profile::<2>::interpolating(true), positions, sample)
        }
        Weights::CatmullRom | Weights::Spline => lattice.filter_with_gradient(
            Profile::<4>::interpolating(job.weights.is_spline()),
            positions,
            sample,
        ),
    };
    let slopes = [x[0], y[0], z[0]];
    let [x, y, z] =
        each_axis::<RANK, L>(
            |axis, l| if positions[axis][l] == wanted[axis][l] { slopes[axis][l] } else { 0.0 },
        );
    [value[0], x, y, z]
}
