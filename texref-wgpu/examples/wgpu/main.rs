//! CUDA draws a tile and its mip levels, wgpu samples them in a render pass, and the picture is saved.
//!
//! Usage: `cargo run --example wgpu [PICTURE.png]`
#![forbid(unsafe_code)]

mod floor;

use std::error::Error;
use std::fs::File;

use texref::prelude::*;
use texref_wgpu::SharedTexture;
use tile_kernels::Kernels;

const TILE: wgpu::TextureDescriptor<'static> = wgpu::TextureDescriptor {
    label: Some("tile"),
    size: wgpu::Extent3d { width: 512, height: 512, depth_or_array_layers: 1 },
    mip_level_count: 10,
    sample_count: 1,
    dimension: wgpu::TextureDimension::D2,
    format: wgpu::TextureFormat::Rgba8UnormSrgb,
    usage: wgpu::TextureUsages::TEXTURE_BINDING,
    view_formats: &[],
    texture_binding_view_dimension: None,
};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or("wgpu.png".into());
    if path.starts_with('-') {
        return Err("usage: wgpu [PICTURE.png]".into());
    }
    let ctx = texref::context(0)?;
    let adapter = pollster::block_on(texref_wgpu::request_adapter(&ctx, &wgpu::Instance::default()))?;
    let (device, queue) = texref_wgpu::request_device(&ctx, &adapter, &Default::default())?;
    let (stream, kernels) = (ctx.default_stream(), Kernels::load(&ctx)?);

    let mut tile = SharedTexture::<[u8; 4], D2, LoadStore>::from_descriptor(&ctx, &device, &queue, &TILE)?;
    {
        let mut image = tile.acquire(&stream)?;
        kernels.draw(&stream, &mut image)?;
        image.generate_mipmaps_srgb(&stream)?;
    }
    // The render pass waits for those kernels on the GPU.
    let pixels = floor::render(&device, &queue, tile.texture())?;

    let file = File::create(&path).map_err(|error| format!("cannot write {path}: {error}"))?;
    let mut picture = png::Encoder::new(file, floor::WIDTH, floor::HEIGHT);
    picture.set_color(png::ColorType::Rgba);
    picture.write_header()?.write_image_data(&pixels)?;
    println!("CUDA drew the tile, wgpu laid it on {}, and the picture is in {path}", adapter.get_info().name);
    Ok(())
}
