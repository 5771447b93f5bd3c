// Fix: `Linear` -> `Point`
use texref::prelude::*;

texture! { Photo<f32, D2> { coords: Normalized, filter_mode: Linear } }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.fetch([1, 2]);
}

fn main() {}
