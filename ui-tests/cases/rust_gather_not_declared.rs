// Fix: `D2>;` -> `D2> { gather: true }`
use texref::prelude::*;

texture! { Photo<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.gather::<0>([0.5; 2])[0];
}

fn main() {}
