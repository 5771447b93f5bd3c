// Fix: `0.0]` -> `1.0]`
use texref::prelude::*;

texture! {
    Photo<Bc6h, D2> {
        address_mode: UnnormalizedBorder,
        border_color: [4.0, 4.0, 4.0, 0.0],
    }
}

fn main() {
    let _builder = Photo::builder();
}
