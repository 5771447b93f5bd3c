texture! { pub Photo<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat } }
surface! { pub Canvas<[u8; 4], D2>; }
let (ctx, stream, cfg): (Arc<CudaContext>, Arc<CudaStream>, LaunchConfig) = given();
let input: CudaArray<[u8; 4], D2> = given();
let mut output: CudaArray<[u8; 4], D2, LoadStore> = given();
