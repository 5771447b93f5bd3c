let (stream, picture): (Arc<CudaStream>, CudaArray<[u8; 4], D2>) = given();
let frames: Vec<texref::video::VideoFrame<texref::video::Nv12>> = given();
let (scan, field): (CudaArray<f32, D3>, CudaArray<[f32; 4], D3>) = given();
let mut slopes: CudaArray<[f32; 4], D3, LoadStore> = given();
