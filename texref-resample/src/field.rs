//! Interpolates a field of displacements, with float weights.
//!
//! The rows of the field are blended last, so that pixels which lie under each other can share them.

use texref_types::lanes::{Coordinates, Values, lanes};
use texref_types::math::{floor, mul_add};

use crate::job::{Job, Source};

/// The centre of the last texel of the field at or before a pixel, and the distance from it.
#[inline(always)]
pub fn cell(job: &Job, axis: usize, pixel: u32) -> (f32, f32) {
    let place = pixel as f32 * job.field_step[axis];
    (floor(place) + 0.5, place - floor(place))
}

/// The shifts in the field's row with that centre, at those pixels' x and z.
#[inline(always)]
pub fn row<const RANK: usize, const L: usize>(
    job: &Job,
    field: &impl Source<L>,
    x: &[u32; L],
    centre: f32,
    z: u32,
) -> Coordinates<L> {
    let (left, across) = (lanes(|l| cell(job, 0, x[l]).0), lanes(|l| cell(job, 0, x[l]).1));
    let (front, deep) = cell(job, 2, z);
    macro_rules! line {
        ($z:expr) => {{
            let first = field.sample(&[left, [centre; L], [$z; L]]);
            let second = field.sample(&[lanes(|l| left[l] + 1.0), [centre; L], [$z; L]]);
            blend(&shifts(first), &shifts(second), &across)
        }};
    }
    if RANK == 2 { line!(0.0) } else { blend(&line!(front), &line!(front + 1.0), &[deep; L]) }
}

#[inline(always)]
fn shifts<const L: usize>([x, y, z, _]: Values<L>) -> Coordinates<L> {
    [x, y, z]
}

/// That share of the way from the first shifts to the second.
#[inline(always)]
pub fn blend<const L: usize>(
    first: &Coordinates<L>,
    second: &Coordinates<L>,
    share: &[f32; L],
) -> Coordinates<L> {
    let mut shifts = *first;
    for axis in 0..3 {
        shifts[axis] = lanes(|l| mul_add(share[l], second[axis][l] - first[axis][l], first[axis][l]));
    }
    shifts
}
