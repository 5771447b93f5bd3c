//! `kernels!` and the device headers, on a GPU. The tests named `nvrtc_…` need only NVRTC.

#[path = "../support/mod.rs"]
mod support;

mod far;
mod frozen;
mod launch;
mod loading;
mod pitched;
mod samplers;
mod shapes;
mod srgb;
mod texels;
mod warp;

use texref::prelude::*;

/// One block of one thread for each texel.
fn blocks([x, y, z]: [usize; 3]) -> LaunchConfig {
    LaunchConfig { grid_dim: (x as u32, y as u32, z as u32), block_dim: (1, 1, 1), shared_mem_bytes: 0 }
}
