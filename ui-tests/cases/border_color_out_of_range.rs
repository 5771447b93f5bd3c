// Fix: `-1000.0` -> `-1000.0 / 32767.0`
use texref::prelude::*;

texture! {
    Photo<i16, D2> {
        address_mode: UnnormalizedBorder,
        read_mode: NormalizedFloat,
        border_color: -1000.0,
    }
}

fn main() {
    let _builder = Photo::builder();
}
