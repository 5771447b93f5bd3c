// Fix: `.normalized()` -> ``
use texref::prelude::*;

texture! { Photo<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.sample([0.5; 2]).normalized();
}

fn main() {}
