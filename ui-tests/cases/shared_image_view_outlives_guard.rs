// Fix: `acquired.release()?;` -> ``
#![allow(dead_code)]
use texref::graphics::ExternalImage;
use texref::prelude::*;

texture! { Photo<f32, D2>; }

fn read(stream: &std::sync::Arc<CudaStream>, mut image: ExternalImage<f32, D2>) -> texref::Result<()> {
    let acquired = image.acquire(stream, 1)?;
    let view = Photo::object(stream, &acquired)?;
    acquired.release()?;
    drop(view);
    Ok(())
}

fn main() {}
