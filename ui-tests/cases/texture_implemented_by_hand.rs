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
    type Mipmaps = texref::NoMipmaps;
    type BorderColor = texref::Unset;
    type LevelOptions = texref::Unset;
    type Anisotropy = texref::Unset;
    type Seamless = texref::Unset;
    type Gather = texref::Unset;

    const SIGNATURE: texref::TextureSignature = Other::SIGNATURE;
}

texture! { Other<f32, D3>; }

fn main() {}
