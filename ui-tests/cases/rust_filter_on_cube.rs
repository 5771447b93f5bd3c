// Fix: `sample_exact` -> `sample`
use texref::prelude::*;

texture! { Photo<f32, Cube>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.sample_exact([0.5; 3]);
}

fn main() {}
