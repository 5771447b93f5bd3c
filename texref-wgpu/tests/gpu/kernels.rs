//! The kernels of images.cu.

use texref::prelude::*;

surface! {
    pub Counters<u32, D2>;
    pub Canvas<[u8; 4], D2>;
}
texture! {
    pub Picture<[u8; 4], D2> { coords: Normalized, mipmap_filter_mode: Point }
}
kernels! {
    pub Kernels from "tests/gpu/images.ptx" {
        fn hold(milliseconds: u32);
        fn take_turn(image: &mut Counters, turn: u32, stale: &mut [u32]);
        fn paint(canvas: &mut Canvas, frame: u32);
        fn read_level(picture: &Picture, level: f32, out: &mut Canvas);
    }
}

/// What `paint` writes.
pub fn painted([width, height]: [usize; 2], frame: u8) -> Vec<u8> {
    Vec::from_iter((0..height).flat_map(|y| (0..width).flat_map(move |x| [x as u8, y as u8, frame, 255])))
}
