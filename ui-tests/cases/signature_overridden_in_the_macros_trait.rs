// Fix: `const SIGNATURE` -> `#[cfg(false)] const SIGNATURE`
use texref::prelude::*;

enum Canvas {}

impl texref::DeclaredSurface for Canvas {
    type Texel = u8;
    type Shape = D2;
    type Boundary = Trap;

    const SIGNATURE: texref::descriptor::SurfaceSignature = Other::SIGNATURE;
}

surface! { Other<f32, D3>; }

fn main() {}
