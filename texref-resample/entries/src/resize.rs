//! The kernel of an antialiased resize. A block has a span of one band. Its threads sum a column each, into shared
//! memory, and then add those up for a pixel each.

use core::arch::{asm, global_asm};
use core::mem;

use texref_resample::job::{Job, Source, centres};
use texref_resample::launch::{COLUMNS, Parameters};
use texref_resample::resize::{BAND, Band, Footprint, Mean};
use texref_types::gpu::{block, thread};
use texref_types::lanes::unrolled;

use crate::sources::{Opened, open_own};
use crate::store::finish;

/// The threads for each row of the band. So the block also works out the weights of this many rows of texels at once.
const THREADS_PER_ROW: u32 = COLUMNS / BAND as u32;
/// Shared memory has places of four floats: each row's columns, and then from here each row's weights.
const WEIGHTS: u32 = COLUMNS * BAND as u32;

global_asm!(".shared .align 16 .b8 texref_shared[{}];", const 16 * (WEIGHTS + COLUMNS / 4));

/// # Safety
///
/// The launch has made the parameters for sources of that kind, and blocks of one row of `COLUMNS` threads.
#[inline(always)]
pub unsafe fn resize<S: Opened + Source<1>, const RANK: usize>(
    parameters @ Parameters { job, texel_size, first_z, span, .. }: &Parameters,
) {
    let ([block_x, block_y, index], own) = (block(), thread::<1>()[0] % COLUMNS);
    let (first, z) = (block_x * span, first_z + index);
    let last = (first + span).min(job.extent[0]) - 1;
    // SAFETY: the caller vouches for it.
    let (item, source) = unsafe { open_own::<S, RANK>(*texel_size, z) };

    // The few pixels of a short span go to as few warps as can hold them.
    let busy_per_row = span.min(&THREADS_PER_ROW).next_power_of_two();
    let (top, row) = (block_y * BAND as u32, own >> busy_per_row.trailing_zeros());
    let (band, mut pixel) = (Band::new(job, RANK, top, z), Mean::EMPTY);
    // All of a block's threads agree on these, and so meet at each barrier.
    let is_shown = band.is_shown && job.shows_any(0, [first, last]);
    let mut start = Footprint::new(job, 0, first).texels[0];
    let end = if is_shown { Footprint::new(job, 0, last).texels[1] } else { start + 1 };
    // A span takes several rounds only if it is one pixel wide, so no thread has more than one sum to carry over.
    while start < end {
        if is_shown {
            let rows = columns(job, &band, &source, own, (start + own).min(end - 1));
            for row in 0..BAND {
                // SAFETY: it is this thread's own place. No thread reads it between the barriers before and after.
                unsafe { put(row as u32 * COLUMNS + own, rows[row].values().map(|[channel]| channel)) };
            }
            barrier();
        }
        let mut x = first + (own & (busy_per_row - 1));
        while x <= last && row < BAND as u32 && top + row < job.extent[1] {
            let across = Footprint::new(job, 0, x);
            let summed = if is_shown { start + COLUMNS } else { start };
            for column in across.texels[0].max(start)..across.texels[1].min(summed) {
                // SAFETY: it is one of the row's places, and was put there.
                pixel.add(
                    across.weight(column),
                    &unsafe { get(row * COLUMNS + column - start) }.map(|channel| [channel]),
                );
            }
            if start + COLUMNS >= end {
                let values = mem::replace(&mut pixel, Mean::EMPTY).values();
                // SAFETY: the pixel is inside, and this thread's own.
                unsafe { finish(parameters, &item, &[[x], [top + row], [z]], values) }
            }
            x += busy_per_row;
        }
        start += COLUMNS;
    }
}

/// The column at `x` for each row of the band. The whole block calls it together, and it ends with a barrier.
#[inline(always)]
fn columns(job: &Job, band: &Band, source: &impl Source<1>, own: u32, x: u32) -> [Mean<1>; BAND] {
    let mut columns = [Mean::EMPTY; BAND];
    for z in band.deep.range() {
        for top in band.source_rows.clone().step_by(THREADS_PER_ROW as usize) {
            let weight =
                band.deep.weight(z) * band.weight(job, own / THREADS_PER_ROW, top + own % THREADS_PER_ROW);
            // SAFETY: it is this thread's own float. No thread reads it between the barriers before and after.
            unsafe { put_one(4 * WEIGHTS + own, weight) };
            barrier();
            // A thread starts four fetches at once, since it would otherwise wait for each in turn. Texels past the
            // band's last have no weight.
            for offset in (0..THREADS_PER_ROW.min(band.source_rows.end - top)).step_by(4) {
                let [across, [down], deep] = centres([x, top + offset, z]);
                let mut texels = [[[0.0]; 4]; 4];
                unrolled::<4>(
                    #[inline(always)]
                    |next| texels[next] = source.sample(&[across, [down + next as f32], deep]),
                );
                unrolled::<BAND>(
                    #[inline(always)]
                    |row| {
                        // SAFETY: four divides the threads of a row, so the block has put it there.
                        let weights = unsafe { get(WEIGHTS + (row as u32 * THREADS_PER_ROW + offset) / 4) };
                        // In a shrink, about half of the rows have no use for these texels.
                        if weights.iter().fold(0, |bits, weight| bits | weight.to_bits()) != 0 {
                            for next in 0..4 {
                                columns[row].add(weights[next], &texels[next]);
                            }
                        }
                    },
                );
            }
            barrier();
        }
    }
    columns
}

/// The compiler does not know that this is a barrier, and may copy it into several branches. Without `.aligned`, threads
/// meet at any of the copies.
#[inline(always)]
fn barrier() {
    // SAFETY: it only waits.
    unsafe { asm!("barrier.sync 0;", options(nostack)) }
}

#[inline(always)]
unsafe fn put(place: u32, [red, green, blue, alpha]: [f32; 4]) {
    // SAFETY: the caller vouches for the place.
    unsafe {
        asm!(
            "{{ .reg .b32 place; mov.b32 place, texref_shared; add.s32 place, place, {};",
            "st.shared.v4.f32 [place], {{{}, {}, {}, {}}}; }}",
            in(reg32) 16 * place, in(reg32) red, in(reg32) green, in(reg32) blue, in(reg32) alpha, options(nostack),
        );
    }
}

/// `index` counts floats.
#[inline(always)]
unsafe fn put_one(index: u32, value: f32) {
    // SAFETY: the caller vouches for the index.
    unsafe {
        asm!(
            "{{ .reg .b32 place; mov.b32 place, texref_shared; add.s32 place, place, {}; st.shared.f32 [place], {}; }}",
            in(reg32) 4 * index, in(reg32) value, options(nostack),
        );
    }
}

#[inline(always)]
unsafe fn get(place: u32) -> [f32; 4] {
    let (red, green, blue, alpha);
    // SAFETY: the caller vouches for the place.
    unsafe {
        asm!(
            "{{ .reg .b32 place; mov.b32 place, texref_shared; add.s32 place, place, {};",
            "ld.shared.v4.f32 {{{}, {}, {}, {}}}, [place]; }}",
            in(reg32) 16 * place, out(reg32) red, out(reg32) green, out(reg32) blue, out(reg32) alpha,
            options(readonly, nostack),
        );
    }
    [red, green, blue, alpha]
}
