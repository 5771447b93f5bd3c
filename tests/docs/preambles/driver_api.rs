let (stream, f, cfg): (Arc<CudaStream>, CudaFunction, LaunchConfig) = given();
let array: CudaArray<f32, D2> = given();
