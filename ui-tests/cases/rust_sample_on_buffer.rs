// Fix: `sample([3.0])` -> `fetch(3)`
use texref::prelude::*;

texture! { Photo<f32, Buffer>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.sample([3.0]);
}

fn main() {}
