// Fix: `CudaPitched<f32>` -> `[f32]`
use texref::prelude::*;

texture! { Table<f32, D2>; }
kernels! {
    Warp from concat!(env!("UI_KERNELS"), "/warp.ptx") {
        fn look_up(#[reference] table: &Table, out: &mut CudaPitched<f32>);
    }
}

fn main() {}
