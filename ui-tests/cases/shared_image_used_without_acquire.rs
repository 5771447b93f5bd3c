// Fix: `let ready = &image;` -> `let ready = &image.acquire(stream, 1)?;`
#![allow(dead_code, unused_mut)]
use texref::graphics::ExternalImage;
use texref::prelude::*;

texture! { Photo<f32, D2>; }

fn read(stream: &std::sync::Arc<CudaStream>, mut image: ExternalImage<f32, D2>) -> texref::Result<()> {
    let ready = &image;
    Photo::object(stream, ready).map(drop)
}

fn main() {}
