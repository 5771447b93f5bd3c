// Fix: `D3` -> `D2`
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, D3>; }

fn run() {
    let _ = Photo::resample(Affine::rotation(0.5, [8.0, 8.0]));
}

fn main() {}
