//! What is refused, and in which words.

use std::fmt::Display;

use pollster::block_on;
use texref::cudarc::driver::sys::CUstreamCaptureMode;
use texref::graphics::SharingError;
use texref::prelude::*;
use texref_wgpu::{Error, Result, SharedTexture};
use wgpu::{TextureDescriptor, TextureFormat, TextureUsages};

use crate::{textures, validated};

#[track_caller]
pub fn assert_says<T>(result: Result<T, impl Display>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    println!("{message}");
    assert!(message.contains(words), "{message}");
}

#[test]
#[ignore = "needs a GPU"]
fn a_texture_that_either_api_cannot_have_is_refused() -> Result<()> {
    validated(|gpu| {
        let of = |format| textures::descriptor(format, [8, 8, 1]);
        let (right, drawn) = (of(TextureFormat::Rgba8Unorm), TextureUsages::RENDER_ATTACHMENT);
        for (wrong, words) in [
            (textures::descriptor(right.format, [9000, 8, 1]), "8192"),
            (textures::descriptor(right.format, [0, 8, 1]), "zero"),
            (textures::descriptor(right.format, [8, 8, 2]), "a `D2` is D2 with one layer"),
            (TextureDescriptor { mip_level_count: 5, ..right }, "mip level count 5"),
            (TextureDescriptor { usage: TextureUsages::empty(), ..right }, "usage"),
            (TextureDescriptor { sample_count: 4, usage: drawn, ..right }, "multisampled"),
            (TextureDescriptor { usage: drawn | TextureUsages::TRANSIENT_ATTACHMENT, ..right }, "transient"),
            (of(TextureFormat::Depth32Float), "no texel type for Depth32Float"),
            (of(TextureFormat::Rg11b10Ufloat), "no texel type for Rg11b10Ufloat"),
            (of(TextureFormat::R32Float), "holds `f32` texels, but its Rust type says `[u8; 4]`"),
        ] {
            assert_says(gpu.share::<[u8; 4], D2, Sampled>(&wrong), words);
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_device_or_queue_from_elsewhere_is_refused() -> Result<()> {
    validated(|gpu| {
        let share = |device, queue| {
            SharedTexture::<u8, D2>::new(&gpu.ctx, device, queue, [8, 8], TextureUsages::COPY_SRC)
        };
        let plain = block_on(gpu.adapter.request_device(&Default::default())).unwrap();
        assert_says(share(&plain.0, &plain.1), "open it with `texref_wgpu::request_device`");
        assert_eq!(share(&gpu.device, &plain.1).err(), Some(Error::OtherQueue));
        let noop = wgpu::Device::noop(&Default::default());
        assert_says(share(&noop.0, &noop.1), "its Noop back end");
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn after_a_refused_turn_wgpu_has_the_texture_as_it_was() -> Result<()> {
    validated(|gpu| {
        let (stream, blue) = (&gpu.stream, [255, 0, 0, 255]);
        let mut shared =
            gpu.share::<[u8; 4], D2, Sampled>(&textures::descriptor(TextureFormat::Bgra8Unorm, [1; 3]))?;
        textures::write(&gpu.queue, shared.texture(), 0, &blue);
        assert_eq!(shared.acquire(stream).err(), Some(texref::Error::from(SharingError::Bgra).into()));
        stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
        assert_eq!(shared.acquire_bgra(stream).err(), Some(texref::Error::Capturing.into()));
        // SAFETY: the stream is alive.
        unsafe { texref::cudarc::driver::result::stream::end_capture(stream.cu_stream()) }?;
        assert_eq!(textures::read(&gpu.device, shared.texture(), 0), blue);
        assert_eq!(shared.acquire_bgra(stream)?.to_vec(stream)?, [blue]);
        shared.texture().destroy();
        assert_eq!(shared.acquire_bgra(stream).err(), Some(Error::Destroyed));
        Ok(())
    })
}
