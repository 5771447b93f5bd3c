//! Launches over cudarc's slices, in the ways that other libraries hand them out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use texref::prelude::*;

use crate::bench::{Bench, Result, Row};
use crate::raw::{self, Object};

texture! { pub Frame<f32, D2> { filter_mode: Linear } }
kernels! {
    pub Small from "benches/speed/by_hand.ptx" {
        fn hold(microseconds: u32);
        fn read_object(from: &Frame, out: &mut [f32]);
        fn add_objects(a: &Frame, b: &Frame, out: &mut [f32]);
    }
}

pub const ONE_BLOCK: LaunchConfig =
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (16, 16, 1), shared_mem_bytes: 0 };
const FRAMES: usize = 200;

pub fn rows(bench: &mut Bench) -> Result {
    // cudarc orders nothing in a `CudaContext` until that has made a stream.
    let single = texref::context(0)?;
    per_thread(bench, &single, "")?;
    per_thread(bench, bench.stream().context(), ", multi-stream mode")?;
    ring(bench, &single.default_stream(), 8, "")?;
    ring(bench, &single.default_stream(), 97, "")?;
    ring(bench, &bench.stream(), 8, ", multi-stream mode")
}

fn per_thread(bench: &mut Bench, context: &Arc<CudaContext>, mode: &str) -> Result {
    let name = format!("launch into a per-thread slice and wait, beside another thread's 50 ms kernel{mode}");
    let row = Row::new(name, "cudarc's launch").target(0.5);
    if !bench.wants(&row) {
        return Ok(());
    }
    let (stream, kernels, is_over) =
        (&context.per_thread_stream(), Small::load(context)?, AtomicBool::new(false));
    let array = CudaArray::<f32, D2>::from_slice(stream, [1, 1], &[7.0])?;
    let (view, mut theirs, mut ours) =
        (Frame::object(stream, &array)?, stream.alloc_zeros::<f32>(1)?, stream.alloc_zeros(1)?);
    let by_cudarc = || -> Result {
        let mut launch = stream.launch_builder(kernels.read_object_function());
        // SAFETY: here and below, those are the kernel's parameters, and all its threads write the same.
        unsafe { launch.arg(&view).arg(&mut theirs).launch(ONE_BLOCK) }?;
        Ok(stream.synchronize()?)
    };
    let by_texref = || -> Result {
        // SAFETY: as above.
        unsafe { kernels.read_object(stream, ONE_BLOCK, &array, &mut ours) }?;
        Ok(stream.synchronize()?)
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| -> texref::Result<()> {
            while !is_over.load(Ordering::Relaxed) {
                // SAFETY: it touches no memory.
                unsafe { kernels.hold(stream, ONE_BLOCK, 50_000) }?;
                stream.synchronize()?;
            }
            Ok(())
        });
        let outcome = bench.compare(&row, by_cudarc, by_texref);
        is_over.store(true, Ordering::Relaxed);
        outcome.and(Ok(other.join().expect("it does not panic")?))
    })?;
    bench.check(&row, stream.clone_dtoh(&ours)? == [7.0]);
    Ok(())
}

fn ring(bench: &mut Bench, stream: &Arc<CudaStream>, length: usize, mode: &str) -> Result {
    const EXTENT: [usize; 2] = [640, 480];

    let name = format!("{FRAMES} frames over two `as_pitched` views from a ring of {length}{mode}");
    let row = Row::new(name, "cudarc's launch over kept objects").target(1.0 / 1.5);
    if !bench.wants(&row) {
        return Ok(());
    }
    let frame = |number| stream.clone_htod(&vec![number as f32; EXTENT[0] * EXTENT[1]]);
    let (kernels, ring) =
        (Small::load(stream.context())?, (0..length).map(frame).collect::<raw::Result<Vec<_>>>()?);
    // SAFETY: the slices have that extent, and outlive the objects.
    let kept = ring.iter().map(|slice| unsafe { Object::pitched(raw::address(slice), EXTENT) });
    let (kept, mut theirs, mut ours) =
        (kept.collect::<raw::Result<Vec<_>>>()?, stream.alloc_zeros::<f32>(1)?, stream.alloc_zeros(1)?);
    let pairs = || (0..FRAMES).map(|frame| [frame % length, (frame + 1) % length]);
    let by_hand = || -> Result {
        for pair in pairs() {
            let ([a, b], mut launch) = (
                pair.map(|index| kept[index].handle()),
                stream.launch_builder(kernels.add_objects_function()),
            );
            // SAFETY: here and below, those are the kernel's parameters, and all its threads write the same.
            unsafe { launch.arg(&a).arg(&b).arg(&mut theirs).launch(ONE_BLOCK) }?;
        }
        Ok(stream.synchronize()?)
    };
    bench.compare(&row, by_hand, || -> Result {
        for pair in pairs() {
            let [a, b] = pair.map(|index| ring[index].as_pitched(EXTENT, Pitch::Texels(EXTENT[0])));
            // SAFETY: as above.
            unsafe { kernels.add_objects(stream, ONE_BLOCK, &a?, &b?, &mut ours) }?;
        }
        Ok(stream.synchronize()?)
    })?;
    let expected = [((FRAMES - 1) % length + FRAMES % length) as f32];
    bench.check(&row, stream.clone_dtoh(&ours)? == expected && stream.clone_dtoh(&theirs)? == expected);
    Ok(())
}
