// Fix: `Cube` -> `D2`
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, Cube>; }

fn run() {
    let _ = Photo::resample(Resize::Stretch);
}

fn main() {}
