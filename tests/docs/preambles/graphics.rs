texture! { Material<[u8; 4], D2> { coords: Normalized, mipmap_filter_mode: Linear, read_mode: NormalizedFloat } }
surface! { Canvas<[u8; 4], D2>; }
kernels! { Kernels { fn draw(canvas: &mut Canvas); } }
let (ctx, stream, other_stream): (Arc<CudaContext>, Arc<CudaStream>, Arc<CudaStream>) = given();
let (kernels, cfg, submit): (Kernels, LaunchConfig, fn(u64, u64)) = given();
let mut window: texref::graphics::GraphicsImage<[u8; 4], D2, LoadStore> = given();
let (device_uuid, memory_size, resource) = given();
let [memory_fd, semaphore_fd]: [std::fs::File; 2] = given();
