// Fix: `::<u8>` -> `::<f32>`
fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let (values, mut sums) = (stream.alloc_zeros::<u8>(8)?, stream.alloc_zeros::<f32>(8)?);
    kernels.add(&stream, &values, &mut sums)
}
