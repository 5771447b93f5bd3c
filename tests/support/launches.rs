//! Launch configurations and graph captures.

use std::sync::Arc;

use texref::Result;
use texref::cudarc::driver::{CudaGraph, sys};
use texref::prelude::*;

/// One block of one thread for each texel.
pub const fn blocks([x, y, z]: [usize; 3]) -> LaunchConfig {
    LaunchConfig { grid_dim: (x as u32, y as u32, z as u32), block_dim: (1, 1, 1), shared_mem_bytes: 0 }
}

/// At least `count` threads, in blocks of 128.
pub fn threads(count: usize) -> LaunchConfig {
    LaunchConfig { grid_dim: (count.div_ceil(128) as u32, 1, 1), block_dim: (128, 1, 1), shared_mem_bytes: 0 }
}

/// Begins in the strictest mode.
pub fn begin_capture(stream: &CudaStream) -> Result<()> {
    Ok(stream.begin_capture(sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?)
}

pub fn end_capture(stream: &Arc<CudaStream>) -> Result<Option<CudaGraph>> {
    Ok(stream.end_capture(sys::CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH)?)
}

/// Captures what `work` queues.
pub fn capture(stream: &Arc<CudaStream>, work: impl FnOnce() -> Result<()>) -> Result<CudaGraph> {
    begin_capture(stream)?;
    let outcome = work();
    let graph = end_capture(stream)?;
    outcome.map(|()| graph.expect("a kernel was captured"))
}
