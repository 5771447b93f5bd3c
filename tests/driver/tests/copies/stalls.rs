//! Staged copies whose bus is held back, or whose driver fails, after they have begun.

use std::sync::Arc;

use driver_double::{intercept, record};
use test_support::{assert_same_bits, gpu, noise};
use texref::cudarc::driver::sys::CUresult::CUDA_ERROR_UNKNOWN;
use texref::prelude::*;
use texref::{Error, Result};

use super::read_by_driver;
use crate::rig::brake;

const WIDTH: usize = 1 << 14;
/// 8 MiB of `u32`, which fit the pinned ring, and 48 MiB, which lap it.
const HEIGHTS: [usize; 2] = [128, 768];

/// Runs `copy`, and holds the stream back just before its first block. The next call of `broken` after that fails.
fn stalled(
    stream: &Arc<CudaStream>,
    mut broken: Option<&str>,
    copy: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (hold, mut held) = (brake(stream.context())?, None);
    let stall = |call: &str| {
        if held.is_none() && call.starts_with("cuMemcpy") {
            hold(stream).unwrap();
            held = Some(stream.record_event(None).unwrap());
        }
        broken.take_if(|broken| held.is_some() && *broken == call).map(|_| CUDA_ERROR_UNKNOWN)
    };
    let outcome = intercept(stall, copy);
    assert!(held.expect("nothing was copied").is_complete(), "it returned with a block still queued");
    outcome
}

#[test]
fn the_workers_and_the_caller_wait_for_a_stalled_bus() -> Result<()> {
    let stream = &gpu();
    for height in HEIGHTS {
        let mut array = CudaArray::<u32, D2>::zeros(stream, [WIDTH, height])?;
        let (texels, mut found) = (noise::<u32>(WIDTH * height), vec![0; WIDTH * height]);
        stalled(stream, None, || array.copy_from(stream, &texels))?;
        assert_same_bits(&read_by_driver(stream, &array)?, &texels, ("upload", height));
        // Otherwise the ring would already hold what the download should bring.
        CudaArray::<u32, D2>::from_slice(stream, [WIDTH, height], &found)?;
        stalled(stream, None, || array.copy_to(stream, &mut found))?;
        assert_same_bits(&found, &texels, ("download", height));
    }
    Ok(())
}

#[test]
fn a_failure_waits_for_the_blocks_in_transit_and_keeps_the_ring() -> Result<()> {
    let (stream, extent) = (&gpu(), [WIDTH, HEIGHTS[1]]);
    let mut texels = noise::<u32>(WIDTH * HEIGHTS[1]);
    let mut array = CudaArray::<u32, D2>::from_slice(stream, extent, &texels)?;
    for broken in ["cuEventRecord", "cuEventQuery"] {
        let outcomes = [
            stalled(stream, Some(broken), || array.copy_from(stream, &texels)),
            stalled(stream, Some(broken), || array.copy_to(stream, &mut texels)),
        ];
        for outcome in outcomes {
            assert!(
                matches!(outcome, Err(Error::Driver { code: CUDA_ERROR_UNKNOWN, .. })),
                "{broken}: {outcome:?}"
            );
        }
        texels = noise(texels.len());
        let (uploaded, calls) = record(|| array.copy_from(stream, &texels));
        uploaded?;
        assert!(!calls.contains(&"cuMemHostAlloc"), "{broken}");
        assert_same_bits(&array.to_vec(stream)?, &texels, broken);
    }
    Ok(())
}
