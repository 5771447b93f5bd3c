// Fix: `f32` -> `u32`
use texref::prelude::*;

type Real = f32;

kernels! {
    Warp from concat!(env!("UI_KERNELS"), "/warp.ptx") {
        fn repeat(count: Real);
    }
}

fn main() {}
