// Fix: `&[u8]` -> `&CudaPitched<u8>`
use std::sync::Arc;
use texref::prelude::*;

kernels! { Warp { fn shade(rows: &[u8]); } }

fn run(warp: &Warp, stream: &Arc<CudaStream>, cfg: LaunchConfig) -> texref::Result<()> {
    let image = CudaPitched::<u8>::zeros(stream, [640, 480])?;
    unsafe { warp.shade(stream, cfg, &image) }
}

fn main() {
    let _ = run;
}
