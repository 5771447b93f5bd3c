// Fix: `&*array` -> `other`
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, D2>; }

type Array = CudaArray<f32, D2, LoadStore>;

fn run(stream: &std::sync::Arc<CudaStream>, array: &mut Array, other: &Array) -> texref::Result<()> {
    let _ = other;
    Photo::resample(Resize::Stretch).launch(stream, &*array, array)
}

fn main() {}
