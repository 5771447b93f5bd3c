//! The example's kernel.

#![no_std]
#![forbid(unsafe_code)]

use texref::kernel::{Extent, math};
use texref::prelude::*;

/// Draws a tile of rings, whose edges match.
#[texref::kernel]
pub fn draw(texel: [u32; 2], extent: Extent<2>, color: &mut [u8; 4]) {
    let [u, v] = extent.centre(texel).map(|coordinate| coordinate - 0.5);
    let radius = math::sqrt(u * u + v * v);
    let is_ring = (radius * 16.0) as u32 % 2 == 1;
    *color = if is_ring { [0.92, 0.05 + radius, 0.03, 1.0] } else { [0.02, 0.05, 0.2, 1.0] }.srgb();
}

texref::kernels! { pub Kernels from crate }
