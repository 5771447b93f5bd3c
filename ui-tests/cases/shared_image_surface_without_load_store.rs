// Fix: `ExternalImage<f32, D2>` -> `ExternalImage<f32, D2, LoadStore>`
#![allow(dead_code)]
use texref::graphics::ExternalImage;
use texref::prelude::*;

surface! { Canvas<f32, D2>; }

fn draw(stream: &std::sync::Arc<CudaStream>, mut image: ExternalImage<f32, D2>) -> texref::Result<()> {
    let mut acquired = image.acquire(stream, 1)?;
    Canvas::object(stream, &mut acquired)?;
    Ok(())
}

fn main() {}
