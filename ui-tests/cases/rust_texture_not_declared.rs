// Fix: `surface!` -> `texture!`
use texref::prelude::*;

surface! { Canvas<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, canvas: Tex<Canvas>, out: &mut f32) {
    *out = canvas.fetch([0, 0]);
}

fn main() {}
