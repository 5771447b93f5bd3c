//! Host copies from a thread that has few cores, or shares them with busy threads. Stalls count, so these are means.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{hint, thread};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use texref::prelude::*;

use crate::bench::{Bench, Result, Row, describe, noise};
use crate::host_copies::both_ways;
use crate::rgb;

const AGAINST: &str = "pageable `cuMemcpy3D`";

pub fn rows(bench: &mut Bench) -> Result {
    for (cores, busy) in [(16, 8), (16, 15), (16, 16), (4, 4), (2, 0), (1, 0)] {
        bench.in_situation(&format!("{cores} cores, {busy} busy threads"), |bench| {
            among(cores, busy, || {
                [[1920, 1080], [3840, 2160]].into_iter().try_for_each(|extent| copies(bench, extent))
            })
        })?;
    }
    bench.in_situation("16 cores, 16 busy threads", |bench| {
        among(16, 16, || {
            [[911, 613], [5003, 4099]].into_iter().try_for_each(|extent| copies(bench, extent))?;
            #[cfg(feature = "ndarray")]
            crate::ndarrays::volume::<i16>(bench, [301, 257, 113])?;
            rgb::from_host(bench, [2731, 1537])
        })
    })?;
    after_a_pinned_thread(bench)
}

fn copies(bench: &mut Bench, extent: [usize; 2]) -> Result {
    let count = extent[0] * extent[1];
    let rows = ["upload", "download"].map(|work| {
        Row::new(format!("{work} {}", describe::<f32>(&extent)), AGAINST).bytes(4 * count).target(0.9)
    });
    if bench.wants_any(&rows) {
        both_ways::<f32, D2>(bench, &rows, extent, &mut noise(count), &mut vec![0.0; count])?;
    }
    Ok(())
}

fn after_a_pinned_thread(bench: &mut Bench) -> Result {
    let (stream, extent, texels) = (bench.stream(), [3840, 2160], noise::<f32>(3840 * 2160));
    let row = Row::new("upload 3840×2160 f32, first from a thread on one core", "first from this thread")
        .target(0.9);
    if !bench.wants(&row) {
        return Ok(());
    }
    let mut array = CudaArray::<f32, D2>::zeros(&stream, extent)?;
    let mut median_after = |cores| {
        texref::release_caches(stream.context())?;
        among(cores, 0, || Ok(array.copy_from(&stream, &texels)?))?;
        bench.median(&row, || array.copy_from(&stream, &texels))
    };
    let (unpinned, pinned) = (median_after(usize::MAX)?, median_after(1)?);
    bench.report(&row, unpinned, pinned);
    Ok(())
}

/// Runs `work` on at most that many of this thread's cores, beside `busy` threads that spin on them.
fn among(cores: usize, busy: usize, work: impl FnOnce() -> Result) -> Result {
    let (allowed, mut chosen, is_over) = (sched_getaffinity(None)?, CpuSet::new(), AtomicBool::new(false));
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).take(cores).for_each(|core| chosen.set(core));
    sched_setaffinity(None, &chosen)?;
    let outcome = thread::scope(|scope| {
        for _ in 0..busy {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    hint::spin_loop();
                }
            });
        }
        let outcome = work();
        is_over.store(true, Ordering::Relaxed);
        outcome
    });
    sched_setaffinity(None, &allowed)?;
    outcome
}
