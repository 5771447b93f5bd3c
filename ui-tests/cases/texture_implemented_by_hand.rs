// Fix: `struct Photo;` -> `texture! { Photo<u8, D2>; }`
// Fix: `impl Texture` -> `#[cfg(false)] impl Texture`
use texref::prelude::*;

struct Photo;

impl Texture for Photo {
    type Texel = u8;
    type Shape = D2;
    type Coords = Unnormalized;
    type Address = Clamp;
    type Filter = Point;
    type Read = Element;
    type Mipmaps = texref::markers::NoMipmaps;
    type Seamless = texref::markers::Unset;
    type Gather = texref::markers::Unset;
    type Declared = Plain;

    const SIGNATURE: texref::descriptor::TextureSignature = Other::SIGNATURE;
}

texture! { Plain<u8, D2>; Other<f32, D3>; }

fn main() {}
