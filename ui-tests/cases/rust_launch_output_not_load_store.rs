// Fix: `D1>` -> `D1, LoadStore>`
use texref::prelude::*;

fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let mut row = CudaArray::<u8, D1>::zeros(&stream, [8])?;
    kernels.stir_1_of_1(&stream, &mut row)
}
