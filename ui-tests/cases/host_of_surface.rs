// Fix: `surface!` -> `texture!`
use texref::prelude::*;

surface! { Canvas<u8, D2>; }

fn main() {
    let _twin = Canvas::host(&[0], [1, 1]);
}
