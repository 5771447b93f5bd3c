// Fix: `&sums, &mut` -> `&sums.clone(), &mut`
fn main() -> texref::Result<()> {
    let stream = texref::context(0)?.default_stream();
    let kernels = test_kernels::Kernels::load(stream.context())?;
    let mut sums = stream.alloc_zeros::<f32>(8)?;
    kernels.add(&stream, &sums, &mut sums)
}
