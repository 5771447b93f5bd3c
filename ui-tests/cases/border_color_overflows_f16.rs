// Fix: `f16` -> `f32`
use texref::prelude::*;

texture! {
    Photo<f16, D2> {
        address_mode: UnnormalizedBorder,
        border_color: 1e5,
    }
}

fn main() {
    let _builder = Photo::builder();
}
