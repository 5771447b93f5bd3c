//! The kernels that sample at mapped positions. A thread has `L` pixels, one under the other.

use texref_resample::field;
use texref_resample::job::{Job, Source, Weights};
use texref_resample::launch::{Depth, Item, Parameters, Reading};
use texref_resample::warp::{self, MapData, Pixels};
use texref_types::device::{DeviceTarget, Reach};
use texref_types::gpu::thread;
use texref_types::lanes::{Coordinates, Values, lanes};

use crate::sources::{Opened, Textures, item};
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
        let texels =
            unsafe { Textures::<RANK>::open(item, Reading { unit: [1.0; 3], depth: Depth::Batch }, 0) };
        let cells: [(f32, f32); L] = lanes(|l| field::cell(job, 1, y[l]));
        let (mut shifts, mut centre) = ([[0.0; L]; 3], cells[0].0);
        // Each round serves the lanes between two rows of the field. In a coarse field, that is mostly all of them.
        loop {
            let above = field::row::<RANK, 1>(job, &texels, &[x[0]], centre, z[0]);
            let below = field::row::<RANK, 1>(job, &texels, &[x[0]], centre + 1.0, z[0]);
            let mut next = centre;
            for l in (0..L).rev() {
                let shift = field::blend(&above, &below, &[cells[l].1]);
                for axis in 0..RANK {
                    shifts[axis][l] = if cells[l].0 == centre { shift[axis][0] } else { shifts[axis][l] };
                }
                next = if cells[l].0 > centre { cells[l].0 } else { next };
            }
            if next == centre {
                return shifts;
            }
            centre = next;
        }
    }
}

/// # Safety
///
/// For this and each kernel below: the launch has made the parameters for sources of that kind.
#[inline(always)]
unsafe fn run<S: Opened, const RANK: usize, const CHANNELS: usize, const L: usize>(
    parameters @ Parameters { job, reading, first_z, .. }: &Parameters,
    values: impl Fn(&Job, &S, &Coordinates<L>) -> Values<L>,
) {
    let [x, row, index] = thread();
    let ([width, height, depth], y, z) = (job.extent, row * L as u32, first_z + index);
    if (x >= width) | (y >= height) | (z >= depth) {
        return;
    }
    // Past the last row, a lane writes that row again.
    let pixels = [[x; L], lanes(|l| (y + l as u32).min(height - 1)), [z; L]];
    // SAFETY: the caller vouches for it, and a batch's launch has a z for each of its items.
    let item = unsafe { item(if RANK == 2 && reading.depth == Depth::Batch { block_z() } else { 0 }) };
    // SAFETY: likewise.
    let source = unsafe { S::open(item, *reading, z) };
    let values = values(job, &source, &warp::positions::<RANK, L>(job, &Map::<RANK>(parameters), &pixels));
    // SAFETY: the pixels are inside, and this thread's own.
    unsafe { finish::<CHANNELS, L>(parameters, &item, &pixels, values) }
}

/// The same as a thread's z in a batch, whose blocks are flat. The compiler knows that a warp shares this one.
#[inline(always)]
pub fn block_z() -> u32 {
    texref_types::gpu::block()[2]
}

#[inline(always)]
pub unsafe fn sample<S: Opened + Source<L>, const RANK: usize, const CHANNELS: usize, const L: usize>(
    parameters: &Parameters,
) {
    // SAFETY: the caller vouches for it.
    unsafe { run::<S, RANK, CHANNELS, L>(parameters, warp::values::<RANK, 1, L>) }
}

#[inline(always)]
pub unsafe fn filter<S: Opened + Source<1>, const RANK: usize, const CHANNELS: usize>(
    parameters: &Parameters,
) {
    let values = |job: &Job, source: &S, positions: &Coordinates<1>| match job.weights.taps() {
        2 => warp::values::<RANK, 2, 1>(job, source, positions),
        _ => warp::values::<RANK, 4, 1>(job, source, positions),
    };
    // SAFETY: the caller vouches for it.
    unsafe { run::<S, RANK, CHANNELS, 1>(parameters, values) }
}

/// A kernel that is built for `known` weights needs none of the larger filters' registers.
#[inline(always)]
pub unsafe fn differentiate<const RANK: usize>(parameters: &Parameters, known: Option<Weights>) {
    let values = |job: &Job, source: &Textures<RANK>, positions: &Coordinates<1>| {
        warp::gradients::<RANK, 1>(job, known.unwrap_or(job.weights), source, positions)
    };
    // SAFETY: the caller vouches for it.
    unsafe { run::<Textures<RANK>, RANK, 4, 1>(parameters, values) }
}
