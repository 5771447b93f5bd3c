texture! { Photo<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat } }
texture! { Material<[u8; 4], D2> { coords: Normalized, mipmap_filter_mode: Linear, read_mode: NormalizedFloat } }
surface! { Canvas<[u8; 4], D2>; }
kernels! { Warp { fn shift(src: &Photo, dst: &mut Canvas, distance: f32); } }
let (ctx, stream, uploads): (Arc<CudaContext>, Arc<CudaStream>, Arc<CudaStream>) = given();
let (warp, renderer, cfg): (Warp, Renderer, LaunchConfig) = given();
let [pixels, next_frame, texels]: [Vec<[u8; 4]>; 3] = given();
let frames: Vec<Vec<[u8; 4]>> = given();
let [w, h]: [usize; 2] = given();
let [mut output, mut canvas]: [CudaArray<[u8; 4], D2, LoadStore>; 2] = given();
let (textures, chain): (Vec<Owned<Material>>, CudaMipmappedArray<[u8; 4], D2>) = given();
