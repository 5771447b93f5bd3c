// Fix: `std::mem::swap(&mut *acquired, &mut *own);` -> `own.copy_from(stream, &acquired)?;`
#![allow(dead_code, unused_mut)]
use texref::graphics::ExternalImage;
use texref::prelude::*;

fn keep(stream: &std::sync::Arc<CudaStream>, mut image: ExternalImage<f32, D2>) -> texref::Result<()> {
    let mut own = CudaArray::<f32, D2>::zeros(stream, [8, 8])?;
    let mut acquired = image.acquire(stream, 1)?;
    std::mem::swap(&mut *acquired, &mut *own);
    Ok(())
}

fn main() {}
