// Fix: `&Photo` -> `Tex<Photo>`
use texref::prelude::*;

texture! { Photo<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, _photo: &Photo, out: &mut f32) {
    *out = 0.0;
}

fn main() {}
