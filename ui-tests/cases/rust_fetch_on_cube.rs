// Fix: `fetch([1, 2])` -> `sample([0.5; 3])`
use texref::prelude::*;

texture! { Photo<f32, Cube>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.fetch([1, 2]);
}

fn main() {}
