//! Ordering, graphs and panics.

use test_kernels::parameters::Strip;
use test_support::{in_own_process, second_context};
use texref::cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use texref::kernel::{Grid, KernelError};
use texref::prelude::*;
use texref::{Error, Result, Untracked};

use super::gpu;

#[test]
#[ignore = "needs a GPU"]
fn launches_on_two_streams_are_ordered_by_their_memory() -> Result<()> {
    let ((first, kernels), (second, _)) = (gpu(), gpu());
    let mut source = CudaArray::<f32, D1>::from_slice(&first, [1], &[1.0])?;
    let (mut middle, mut last) =
        (CudaArray::<f32, D1, LoadStore>::zeros(&first, [1])?, second.alloc_zeros(1)?);
    for round in 1..4 {
        kernels.slowly(&first, &source, 30_000, &mut middle)?;
        // Each would overtake that: one writes what it reads, and one reads what it writes.
        source.fill(&second, round as f32 + 1.0)?;
        kernels.slowly(&gpu().0, &middle, 1, &mut last)?;
        assert_eq!(second.clone_dtoh(&last)?, [round as f32]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_graph_replays_launches_over_untracked_memory() -> Result<()> {
    surface! { Sums<u32, D2>; }
    let (stream, kernels) = gpu();
    let strip = Strip::owned(CudaArray::<f32, D1>::from_slice(&stream, [1], &[2.0])?)?;
    let (values, mut sums) = (stream.alloc_zeros::<f32>(6)?, stream.alloc_zeros::<f32>(6)?);
    let mut array = CudaArray::<u32, D2, LoadStore>::zeros(&stream, [3, 2])?;
    let pitched = CudaPitched::<f32>::zeros(&stream, [3, 2])?;
    #[allow(clippy::multiple_unsafe_ops_per_block)]
    // SAFETY: all of it outlives the graph, and is used on this one stream.
    let (texture, mut filled, mut added, mut surface, mut image) = unsafe {
        let (values, sums) = (Untracked::from_slice(&values), Untracked::from_slice(&sums));
        (
            strip.untracked()?,
            values,
            sums,
            Sums::object(&stream, &mut array)?.untracked(),
            pitched.untracked(),
        )
    };

    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    assert_eq!(kernels.add(&stream, &filled, &mut sums), Err(Error::Capturing));
    kernels.slowly(&stream, &texture, 1, &mut filled)?;
    kernels.add(&stream, &filled, &mut added)?;
    kernels.split(&stream, &mut surface, &mut image)?;
    kernels.split(&stream, &mut surface, &mut Grid::new(filled, [3, 2]))?;
    let graph = stream.end_capture(CUgraphInstantiate_flags(0))?.unwrap();
    for _ in 0..3 {
        graph.launch()?;
    }
    assert_eq!(stream.clone_dtoh(&sums)?, [6.0; 6]);
    assert_eq!(array.to_vec(&stream)?, [0, 6, 12, 6, 12, 18]);
    assert_eq!(pitched.to_vec(&stream)?, [0.0, 0.0, 10.0, 0.0, 10.0, 0.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn another_contexts_stream_or_memory_is_refused() -> Result<()> {
    let ((stream, kernels), other) = (gpu(), second_context().default_stream());
    let (mut ours, mut theirs) = (stream.alloc_zeros::<u8>(1)?, other.alloc_zeros::<u8>(1)?);
    assert!(matches!(kernels.stir_1_of_1(&other, &mut ours), Err(Error::ContextMismatch { .. })));
    assert!(matches!(kernels.stir_1_of_1(&stream, &mut theirs), Err(Error::ContextMismatch { .. })));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn an_overrun_traps_with_a_typed_error_and_no_result() {
    in_own_process(|| {
        let (stream, kernels) = gpu();
        let (values, mut sums) =
            (stream.alloc_zeros(100)?, CudaArray::<f32, D1, LoadStore>::zeros(&stream, [30_000])?);
        kernels.add(&stream, &values, &mut sums)?;
        assert_eq!(sums.to_vec(&stream), Err(KernelError::Panicked.into()));
        assert_eq!(stream.synchronize().map_err(Error::from), Err(KernelError::Panicked.into()));
        Ok(())
    });
}
