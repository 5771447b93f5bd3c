// Fix: `c_int` -> `c_float`
use texref::prelude::*;

texture! { Photo<f32, D2>; }
surface! { Canvas<f32, D2>; }
kernels! {
    Warp from concat!(env!("UI_KERNELS"), "/warp.ptx") {
        fn shade(src: &Photo, dst: &mut Canvas, x: std::ffi::c_int);
    }
}

fn main() {}
