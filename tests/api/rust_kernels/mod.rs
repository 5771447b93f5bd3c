//! Kernels that are written in Rust. Their source is in tests/rust-kernels.

mod arithmetic;
mod launch;
mod outputs;
mod parameters;
mod sampling;
mod video;

use std::sync::{Arc, OnceLock};

use test_kernels::Kernels;
use texref::prelude::*;

/// A new stream, and the kernels, which are loaded once.
fn gpu() -> (Arc<CudaStream>, &'static Kernels) {
    static KERNELS: OnceLock<Kernels> = OnceLock::new();
    let stream = test_support::gpu();
    let kernels = KERNELS.get_or_init(|| Kernels::load(stream.context()).unwrap());
    (stream, kernels)
}
