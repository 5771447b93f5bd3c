// Fix: `stir_2` -> `stir_3`
use texref::prelude::*;

fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let mut layers = CudaArray::<u8, D2Layered, LoadStore>::zeros(&stream, [8, 8, 2])?;
    kernels.stir_2_of_1(&stream, &mut layers)
}
