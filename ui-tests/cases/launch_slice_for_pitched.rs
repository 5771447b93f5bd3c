// Fix: `&bytes)` -> `&bytes.as_pitched([8, 8], Pitch::Texels(8))?)`
use std::sync::Arc;
use texref::prelude::*;

kernels! { Warp { fn shade(rows: &CudaPitched<u8>); } }

fn run(warp: &Warp, stream: &Arc<CudaStream>, cfg: LaunchConfig) -> texref::Result<()> {
    let bytes = stream.alloc_zeros::<u8>(64)?;
    unsafe { warp.shade(stream, cfg, &bytes) }
}

fn main() {
    let _ = run;
}
