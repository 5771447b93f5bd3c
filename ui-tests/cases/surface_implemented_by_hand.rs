// Fix: `struct Canvas;` -> `surface! { Canvas<u8, D2>; }`
// Fix: `impl Surface` -> `#[cfg(false)] impl Surface`
use texref::prelude::*;

struct Canvas;

impl Surface for Canvas {
    type Texel = u8;
    type Shape = D2;
    type Boundary = Trap;

    const SIGNATURE: texref::descriptor::SurfaceSignature = Other::SIGNATURE;
}

surface! { Other<f32, D3>; }

fn main() {}
