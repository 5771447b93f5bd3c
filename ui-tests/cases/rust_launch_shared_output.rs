// Fix: `std::sync::Arc::new(row)` -> `{ row }`
use texref::prelude::*;

fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let row = CudaArray::<u8, D1, LoadStore>::zeros(&stream, [8])?;
    kernels.stir_1_of_1(&stream, &mut std::sync::Arc::new(row))
}
