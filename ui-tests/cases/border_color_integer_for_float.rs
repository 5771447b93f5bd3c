// Fix: `255` -> `1.0`
use texref::prelude::*;

texture! {
    Photo<u8, D2> {
        address_mode: UnnormalizedBorder,
        read_mode: NormalizedFloat,
        border_color: 255,
    }
}

fn main() {
    let _builder = Photo::builder();
}
