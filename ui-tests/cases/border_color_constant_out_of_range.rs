// Fix: `[255.0; 4]` -> `[1.0; 4]`
use texref::prelude::*;

const WHITE: [f32; 4] = [255.0; 4];

texture! {
    Photo<[u8; 4], D2> {
        address_mode: UnnormalizedBorder,
        read_mode: Srgb,
        border_color: WHITE,
    }
}

fn main() {
    let _builder = Photo::builder();
}
