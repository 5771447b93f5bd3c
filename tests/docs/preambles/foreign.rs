let (ctx, stream, camera_stream): (Arc<CudaContext>, Arc<CudaStream>, Arc<CudaStream>) = given();
let (address, [w, h, pitch, slot], surface): (u64, [usize; 4], Box<u8>) = given();
let (mut ring, capture_into): (Vec<CudaPitched<u16>>, fn(u64)) = given();
let slice: CudaSlice<f32> = given();
