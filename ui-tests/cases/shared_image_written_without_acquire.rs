// Fix: `&mut image)` -> `&mut image.acquire(stream)?)`
#![allow(dead_code)]
use texref::graphics::GraphicsImage;
use texref::prelude::*;

surface! { Canvas<f32, D2>; }

fn draw(stream: &std::sync::Arc<CudaStream>, mut image: GraphicsImage<f32, D2, LoadStore>) -> texref::Result<()> {
    Canvas::object(stream, &mut image)?;
    Ok(())
}

fn main() {}
