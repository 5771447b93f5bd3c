// Fix: `&mut bytes` -> `&mut texref::kernel::Grid::new(&mut bytes, [4, 2])`
fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let mut bytes = stream.alloc_zeros::<u8>(8)?;
    kernels.stir_2_of_1(&stream, &mut bytes)
}
