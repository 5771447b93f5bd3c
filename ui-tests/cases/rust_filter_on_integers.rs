// Fix: `D2>;` -> `D2> { read_mode: NormalizedFloat }`
use texref::prelude::*;

texture! { Photo<u8, D2>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.sample_cubic([0.5; 2]).into();
}

fn main() {}
