let (ctx, stream, decoder_stream, cfg): (Arc<CudaContext>, Arc<CudaStream>, Arc<CudaStream>, LaunchConfig) = given();
let (packed, mut canvas): (Vec<u8>, CudaArray<[u8; 4], D2, LoadStore>) = given();
let ([y, uv], pitch, surface): ([u64; 2], usize, Box<u8>) = given();
