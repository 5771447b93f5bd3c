//! The kernels that sample at mapped positions. A thread has `L` pixels, one under the other.

use texref_resample::field;
use texref_resample::job::{Job, Source};
use texref_resample::launch::{Item, Parameters};
use texref_resample::warp::{self, MapData, Pixels};
use texref_types::device::{DeviceTarget, Reach};
use texref_types::gpu::thread;
use texref_types::lanes::{Coordinates, Values, lanes};

use crate::sources::{Opened, Textures, open_own};
use crate::store::finish;

struct Map<'a, const RANK: usize>(&'a Parameters);

impl<const RANK: usize, const L: usize> MapData<L> for Map<'_, RANK> {
    #[inline(always)]
    fn listed(&self, [x, y, z]: &Pixels<L>) -> Coordinates<L> {
        let (Parameters { job, map, .. }, mut points) = (self.0, [[0.0; L]; 3]);
        let reach = if map.is_multiple_of(8) { Reach::Aligned } else { Reach::Packed };
        for l in 0..L {
            let place = map + job.entry::<RANK>([x[l], y[l], z[l]]) * 4 * RANK as u64;
            // SAFETY: the launch has checked that the list has an entry for each pixel.
            let point: [f32; RANK] = unsafe { DeviceTarget { place, pitches: [0; 2], reach }.load([0]) };
            for axis in 0..RANK {
                points[axis][l] = point[axis];
            }
        }
        points
    }

    #[inline(always)]
    fn shifts(&self, [x, y, z]: &Pixels<L>) -> Coordinates<L> {
        let (job, item) = (&self.0.job, Item { handles: [self.0.map, 0, 0], ..bytemuck::Zeroable::zeroed() });
        // SAFETY: the launch has made a texture of that rank for it.
        let texels = unsafe { Textures::<RANK>::open(item, [1.0; 3], None) };
        let cells: [(f32, f32); L] = lanes(|l| field::cell(job, 1, y[l]));
        let (mut shifts, mut centre) = ([[0.0; L]; 3], cells[0].0);
        macro_rules! row {
            ($centre:expr) => {
                field::row::<RANK, 1>(job, &texels, &[x[0]], $centre, z[0])
            };
        }
        // Blends those rows of the field for the lanes between them. The first time, it is cheaper to do it for all.
        macro_rules! serve {
            ($above:expr, $below:expr, $is_first:literal) => {
                for l in 0..L {
                    let shift = field::blend(&$above, &$below, &[cells[l].1]);
                    for axis in 0..RANK {
                        shifts[axis][l] =
                            if $is_first || cells[l].0 == centre { shift[axis][0] } else { shifts[axis][l] };
                    }
                }
            };
        }
        let (above, mut below) = (row!(centre), row!(centre + 1.0));
        serve!(above, below, true);
        // In a coarse field, most threads have no lane beyond those rows.
        while centre < cells[L - 1].0 {
            let next =
                (0..L).rev().fold(centre, |next, l| if cells[l].0 > centre { cells[l].0 } else { next });
            let above = if next == centre + 1.0 { below } else { row!(next) };
            (centre, below) = (next, row!(next + 1.0));
            serve!(above, below, false);
        }
        shifts
    }
}

/// # Safety
///
/// For this and each kernel below: the launch has made the parameters for sources of that kind.
#[inline(always)]
unsafe fn run<S: Opened, const RANK: usize, const L: usize>(
    parameters @ Parameters { job, texel_size, first_z, .. }: &Parameters,
    values: impl Fn(&Job, &S, &Coordinates<L>) -> Values<L>,
) {
    let [x, row, index] = thread();
    let ([width, height, depth], y, z) = (job.extent, row * L as u32, first_z + index);
    if (x >= width) | (y >= height) | (z >= depth) {
        return;
    }
    // Past the last row, a lane writes that row again.
    let pixels = [[x; L], lanes(|l| (y + l as u32).min(height - 1)), [z; L]];
    // SAFETY: the caller vouches for it.
    let (item, source) = unsafe { open_own::<S, RANK>(*texel_size, z) };
    let values = values(job, &source, &warp::positions::<RANK, L>(job, &Map::<RANK>(parameters), &pixels));
    // SAFETY: the pixels are inside, and this thread's own.
    unsafe { finish(parameters, &item, &pixels, values) }
}

/// For weights of one tap.
#[inline(always)]
pub unsafe fn sample<S: Opened + Source<L>, const RANK: usize, const L: usize>(parameters: &Parameters) {
    // SAFETY: the caller vouches for it.
    unsafe {
        run::<S, RANK, L>(
            parameters,
            #[inline(always)]
            |job, source, positions| warp::values::<RANK, 1, L>(job, source, positions),
        )
    }
}

/// For weights of two taps or four.
#[inline(always)]
pub unsafe fn filter<S: Opened + Source<1>, const RANK: usize>(parameters: &Parameters) {
    let values = |job: &Job, source: &S, positions: &Coordinates<1>| match job.weights.taps() {
        2 => warp::values::<RANK, 2, 1>(job, source, positions),
        _ => warp::values::<RANK, 4, 1>(job, source, positions),
    };
    // SAFETY: the caller vouches for it.
    unsafe { run::<S, RANK, 1>(parameters, values) }
}

/// For a value with its gradient.
#[inline(always)]
#[allow(clippy::redundant_closure, reason = "the call of a function item cannot be marked as always inlined")]
pub unsafe fn differentiate<const RANK: usize>(parameters: &Parameters) {
    // SAFETY: the caller vouches for it.
    unsafe {
        run::<Textures<RANK>, RANK, 1>(
            parameters,
            #[inline(always)]
            |job, source, positions| warp::gradients::<RANK, 1>(job, source, positions),
        )
    }
}
