//! Adds frames up into one long exposure.

use glam::Vec4;
use texref::kernel::Extent;
use texref::prelude::*;

texture! {
    pub Frame<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat }
}

/// Scales a frame to the exposure's size, and adds it.
#[texref::kernel]
pub fn expose(pixel: [u32; 2], extent: Extent<2>, frame: Tex<Frame>, exposure: &mut [f32; 4]) {
    *exposure = (Vec4::from(*exposure) + Vec4::from(frame.sample(extent.centre(pixel)))).into();
}
