// Fix: `Photo::owned(acquired)` -> `Photo::object(stream, &acquired)`
#![allow(dead_code)]
use texref::graphics::ExternalImage;
use texref::prelude::*;

texture! { Photo<f32, D2>; }

fn keep(stream: &std::sync::Arc<CudaStream>, mut image: ExternalImage<f32, D2>) -> texref::Result<()> {
    let acquired = image.acquire(stream, 1)?;
    Photo::owned(acquired)?;
    Ok(())
}

fn main() {}
