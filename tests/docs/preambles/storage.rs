let (ctx, stream, uploads): (Arc<CudaContext>, Arc<CudaStream>, Arc<CudaStream>) = given();
let pixels: Vec<f32> = given();
let (floats, frame): (CudaSlice<f32>, CudaSlice<u8>) = given();
let (mut volume, mut stack, cube): (CudaArray<u8, D3>, CudaArray<u8, D2Layered>, CudaArray<u8, Cube>) = given();
let (mut host, bytes): (Vec<u8>, Vec<u8>) = given();
let (mut image, mut on_device): (CudaArray<[u8; 4], D2>, CudaSlice<u8>) = given();
let rgb: Vec<[u8; 3]> = given();
let decode_into: fn(&mut [[u8; 4]]) = given();
