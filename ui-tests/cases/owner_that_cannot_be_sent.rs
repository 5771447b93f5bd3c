// Fix: `std::rc::Rc` -> `std::sync::Arc`
use texref::prelude::*;

fn main() -> texref::Result<()> {
    let (ctx, surface) = (texref::context(0)?, std::rc::Rc::new(0x7000_0000_u64));
    let _depth = unsafe { CudaPitched::<u16>::from_raw(&ctx, *surface, [8, 8], Pitch::Bytes(32), surface) }?;
    Ok(())
}
