// Fix: `impl texref` -> `#[cfg(false)] impl texref`
use texref::prelude::*;

texture! { Depths<f32, Buffer>; }

struct Metres(f64);

impl texref::StorageFor<Depths> for CudaSlice<Metres> {}

fn main() {}
