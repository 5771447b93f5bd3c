// Fix: `fetch` -> `sample`
use texref::prelude::*;

texture! { Photo<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.fetch([0.5_f32, 1.5]);
}

fn main() {}
