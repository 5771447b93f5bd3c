// Fix: `.pointer(` -> `.pointer_mut(`
use std::sync::Arc;
use texref::prelude::*;

kernels! { Warp { fn shade(rows: &mut [u8], pitch: usize); } }

fn run(warp: &Warp, stream: &Arc<CudaStream>, cfg: LaunchConfig) -> texref::Result<()> {
    let image = &mut CudaPitched::<u8>::zeros(stream, [640, 480])?;
    let pitch = image.pitch();
    unsafe { warp.shade(stream, cfg, &mut image.pointer(stream)?, pitch) }
}

fn main() {
    let _ = run;
}
