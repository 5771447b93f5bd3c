// Fix: `f32::NAN` -> `0.0`
use texref::prelude::*;

texture! {
    Photo<[u16; 2], D2> {
        address_mode: UnnormalizedBorder,
        read_mode: NormalizedFloat,
        border_color: [1.0, f32::NAN],
    }
}

fn main() {
    let _builder = Photo::builder();
}
