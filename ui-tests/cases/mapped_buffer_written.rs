// Fix: `&mut MappedBuffer` -> `&mut UnifiedSlice<u8>`
use texref::cudarc::driver::*;
use texref::prelude::*;

fn download(stream: &std::sync::Arc<CudaStream>, image: &CudaPitched<u8>, target: &mut MappedBuffer) {
    let _ = image.copy_to(stream, target);
}

fn main() {
    let _ = download;
}
