// Fix: `struct Photo;` -> `texture! { Photo<u8, D2>; }`
use texref::prelude::*;

struct Photo;

fn shape<D: Texture>() -> texref::descriptor::ShapeKind {
    D::SIGNATURE.shape
}

fn main() {
    shape::<Photo>();
}
