// Fix: `32;` -> `16;`
use texref::prelude::*;

const SAMPLES: u32 = 32;

texture! {
    Photo<f32, D2> {
        max_anisotropy: SAMPLES,
    }
}

fn main() {
    let _builder = Photo::builder();
}
