use example_kernels::{Kernels, rotate::Turn};
let (ctx, stream, pixels, extent): (Arc<CudaContext>, Arc<CudaStream>, Vec<[u8; 4]>, [usize; 2]) = given();
