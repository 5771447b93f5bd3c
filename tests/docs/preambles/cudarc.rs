let (stream, f, cfg): (Arc<CudaStream>, CudaFunction, LaunchConfig) = given();
let (pixels, [w, h]): (Vec<[u8; 4]>, [usize; 2]) = given();
