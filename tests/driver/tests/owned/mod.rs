//! Owned textures, tables, graphs, compressed blocks and other crates' images, on a GPU.

#[path = "../support/mod.rs"]
mod support;

mod blocks;
mod generic;
#[cfg(feature = "image")]
mod images;
#[cfg(feature = "ndarray")]
mod ndarrays;
mod owned;
mod samples;
mod table;

use std::sync::Arc;

use texref::cudarc::driver::CudaGraph;
use texref::cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use texref::prelude::*;

texture! {
    Material<f32, D2> { coords: Normalized, mipmap_filter_mode: Point }
    Row<f32, D1>;
    Grey<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}
surface! { Target<f32, D1>; }
kernels! {
    Kernels from "tests/gpu_apps/apps.ptx" {
        fn survey(materials: &TextureTable<Material>, out: &mut [[f32; 4]], delay: i64);
        fn copy_row(from: &Row, to: &mut Target, delay: i64);
        fn zoom(grey: &Grey, out: &mut [[f32; 3]]);
    }
}

/// Clock cycles after which a kernel starts, so that work on another stream overtakes it unless something orders them.
const LATE: i64 = 40_000_000;

fn threads(count: usize) -> LaunchConfig {
    LaunchConfig { grid_dim: (count.div_ceil(128) as u32, 1, 1), block_dim: (128, 1, 1), shared_mem_bytes: 0 }
}

/// Captures what `work` queues, in the strictest mode.
fn capture(stream: &Arc<CudaStream>, work: impl FnOnce() -> texref::Result<()>) -> texref::Result<CudaGraph> {
    stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    let outcome = work();
    let graph = stream.end_capture(CUgraphInstantiate_flags(0))?;
    outcome.map(|()| graph.expect("a kernel was captured"))
}
