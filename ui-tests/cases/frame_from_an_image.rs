// Fix: `image: &CudaPitched<u8>` -> `image: &CudaSlice<u8>`
use texref::prelude::*;
use texref::video::*;

fn copy(stream: &std::sync::Arc<CudaStream>, image: &CudaPitched<u8>, space: ColorSpace) {
    let _frame = VideoFrame::<Nv12>::from_slice(stream, [64, 64], image, space);
}

fn main() {
    let _ = copy;
}
