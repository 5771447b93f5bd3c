// Fix: `&row, 1` -> `&CudaArray::<f32, D1>::zeros(&stream, [8])?, 1`
use texref::prelude::*;

fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let mut row = CudaArray::<f32, D1, LoadStore>::zeros(&stream, [8])?;
    kernels.slowly(&stream, &row, 1, &mut row)
}
