//! The kernel of an antialiased resize. A block has a span of one row. Its threads sum a column each, into shared
//! memory, and then add those up for a pixel each.

use core::arch::{asm, global_asm};

use texref_resample::job::Source;
use texref_resample::launch::{COLUMNS, Depth, Parameters};
use texref_resample::resize::{Footprint, Pixel, columns};
use texref_types::gpu::{block, thread};

use crate::sources::{Opened, item};
use crate::store::finish;

global_asm!(".shared .align 16 .b8 texref_columns[{}];", const COLUMNS * 16);

/// # Safety
///
/// The launch has made the parameters for sources of that kind, and blocks of one row of `COLUMNS` threads.
#[inline(always)]
pub unsafe fn resize<S: Opened + Source<1>, const RANK: usize>(
    parameters @ Parameters { job, reading, first_z, span, .. }: &Parameters,
) {
    let ([block_x, y, index], own) = (block(), thread::<1>()[0] % COLUMNS);
    let (first, z) = (block_x * span, first_z + index);
    let last = (first + span).min(job.extent[0]) - 1;
    let x = (first + own).min(last);
    // SAFETY: the caller vouches for it, and a batch's launch has a z for each of its items.
    let item = unsafe { item(if RANK == 2 && reading.depth == Depth::Batch { index } else { 0 }) };
    // SAFETY: likewise.
    let source = unsafe { S::open(item, *reading, z) };

    let (across, mut pixel) = (Footprint::new(job, 0, x), Pixel::default());
    let others =
        [Footprint::new(job, 1, y), if RANK == 3 { Footprint::new(job, 2, z) } else { Footprint::layer(z) }];
    // All of a block's threads agree on these, and so meet at each barrier.
    let (mut start, end) = (Footprint::new(job, 0, first).texels[0], Footprint::new(job, 0, last).texels[1]);
    while start < end && job.shows([job.window[0][0], y, z]) {
        if start + own < end {
            let [[red], [green], [blue], [alpha]] = columns(&source, start + own, &others);
            // SAFETY: it is this thread's own place, which no thread reads until the barrier.
            unsafe { put(own, [red, green, blue, alpha]) };
        }
        barrier();
        if first + own <= last {
            for column in across.texels[0].max(start)..across.texels[1].min(start + COLUMNS) {
                // SAFETY: footprints move only forwards, so the column is before `end`, and was put there.
                pixel.add(&across, column, unsafe { get(column - start) });
            }
        }
        start += COLUMNS;
        if start < end {
            barrier();
        }
    }
    if first + own <= last {
        // SAFETY: the pixel is inside, and this thread's own.
        unsafe { finish::<4, 1>(parameters, &item, &[[x], [y], [z]], pixel.value().map(|channel| [channel])) }
    }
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
            "{{ .reg .b32 place; mov.b32 place, texref_columns; add.s32 place, place, {};",
            "st.shared.v4.f32 [place], {{{}, {}, {}, {}}}; }}",
            in(reg32) 16 * place, in(reg32) red, in(reg32) green, in(reg32) blue, in(reg32) alpha, options(nostack),
        );
    }
}

#[inline(always)]
unsafe fn get(place: u32) -> [f32; 4] {
    let (red, green, blue, alpha);
    // SAFETY: the caller vouches for the place.
    unsafe {
        asm!(
            "{{ .reg .b32 place; mov.b32 place, texref_columns; add.s32 place, place, {};",
            "ld.shared.v4.f32 {{{}, {}, {}, {}}}, [place]; }}",
            in(reg32) 16 * place, out(reg32) red, out(reg32) green, out(reg32) blue, out(reg32) alpha,
            options(readonly, nostack),
        );
    }
    [red, green, blue, alpha]
}
