let stream: Arc<CudaStream> = given();
let read_scan: fn() -> std::io::Result<ndarray::Array3<f32>> = given();
