// Fix: `::<I420>` -> `::<Nv12>`
use texref::prelude::*;
use texref::video::*;

fn wrap(ctx: &std::sync::Arc<CudaContext>, y: (u64, Pitch), uv: (u64, Pitch), space: ColorSpace) {
    let _frame = unsafe { VideoFrame::<I420>::from_raw(ctx, [64, 64], [y, uv], space, ()) };
}

fn main() {
    let _ = wrap;
}
