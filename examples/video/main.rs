//! A decoder's ring of NV12 frames becomes a batch of `f16` tensors, by a graph that is captured once. The frames stay
//! in the decoder's memory, and the program records no event.

mod decoder;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_support::{Result, check, cover, on_gpu, save};
use image::{Rgb, RgbImage};
use texref::Untracked;
use texref::cudarc::driver::{CudaGraph, sys};
use texref::prelude::*;
use texref::video::{
    ChromaSiting, ColorMatrix, ColorRange, ColorSpace, FrameColor, HostFrame, Nv12, VideoFrame,
};

use self::decoder::{Decoder, EXTENT, PITCH};

texture! {
    Luma<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    Chroma<[u8; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}
kernels! {
    Kernels from "examples/video/video.ptx" {
        fn to_tensor(luma: &Luma, chroma: &Chroma, color: FrameColor, width: i32, height: i32, planes: &mut [f16]);
    }
}

const HDTV: ColorSpace =
    ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
const RING: usize = 4;
const BATCHES: usize = 6;
const WIDTH: usize = 416;
const HEIGHT: usize = 234;
/// The elements of one frame's tensor.
const TENSOR: usize = 3 * HEIGHT * WIDTH;

/// Turns a decoder's frames into tensors for a neural network.
#[derive(Parser)]
#[command(name = "video")]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "video.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    on_gpu(|ctx| play(ctx, &output))
}

fn play(ctx: &Arc<CudaContext>, output: &Path) -> Result {
    let (decoder, stream, kernels) = (Decoder::new(ctx, RING)?, &ctx.new_stream()?, Kernels::load(ctx)?);
    let mut ring = Vec::new();
    for surface in &decoder.surfaces {
        let planes = surface.planes().map(|address| (address, Pitch::Bytes(PITCH)));
        // SAFETY: the surface is the owner, and each write of the decoder's comes between `lend_to` and `written_on`.
        ring.push(unsafe { VideoFrame::<Nv12>::from_raw(ctx, EXTENT, planes, HDTV, surface.clone()) }?);
    }
    let batch = stream.alloc_zeros::<f16>(RING * TENSOR)?;
    // SAFETY: the ring and the batch outlive the graph, and each replay follows `lend_to`.
    let graph = unsafe { capture(stream, &kernels, &ring, &batch) }?;

    let mut tensors = stream.alloc_zeros::<f16>(BATCHES * RING * TENSOR)?;
    for round in 0..BATCHES {
        for (slot, frame) in ring.iter_mut().enumerate() {
            frame.lend_to(&decoder.stream)?;
            // SAFETY: the decoder's stream now follows the last replay, and the next replay follows it.
            unsafe { decoder.decode(round * RING + slot, slot) }?;
            frame.written_on(&decoder.stream)?;
            frame.lend_to(stream)?;
        }
        graph.launch()?;
        // A network would read the batch here.
        stream.memcpy_dtod(&batch, &mut tensors.slice_mut(round * batch.len()..(round + 1) * batch.len()))?;
    }
    let tensors = stream.clone_dtoh(&tensors)?;
    println!(
        "Turned {} frames of {EXTENT:?} into {BATCHES} tensors of {:?}",
        BATCHES * RING,
        [RING, 3, HEIGHT, WIDTH]
    );

    save(&contact_sheet(&tensors), output)?;
    check("Largest difference from the CPU twin", largest_difference(&tensors)?, 0.0)
}

/// A graph that writes each frame of the ring to its tensor in the batch.
///
/// # Safety
///
/// As for [`Untracked`].
unsafe fn capture(
    stream: &Arc<CudaStream>,
    kernels: &Kernels,
    ring: &[VideoFrame<Nv12>],
    batch: &CudaSlice<f16>,
) -> Result<CudaGraph> {
    let mut arguments = Vec::new();
    for (slot, frame) in ring.iter().enumerate() {
        let (luma, chroma) = (Luma::object(stream, frame.luma())?, Chroma::object(stream, frame.chroma())?);
        // SAFETY: the caller vouches for the replays.
        let luma = unsafe { luma.untracked() };
        // SAFETY: as above.
        let chroma = unsafe { chroma.untracked() };
        // SAFETY: as above.
        let planes = unsafe { Untracked::from_slice(&batch.slice(slot * TENSOR..(slot + 1) * TENSOR)) };
        arguments.push((luma, chroma, frame.color(), planes));
    }
    stream.begin_capture(sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
    for (luma, chroma, color, mut planes) in arguments {
        let grid = cover([WIDTH, HEIGHT, 1]);
        // SAFETY: each thread writes at most its own pixel of three planes of that size.
        unsafe {
            kernels.to_tensor(stream, grid, &luma, &chroma, color, WIDTH as i32, HEIGHT as i32, &mut planes)
        }?;
    }
    Ok(stream.end_capture(sys::CUgraphInstantiate_flags(0))?.ok_or("nothing was captured")?)
}

/// The first frame of each batch, in two rows.
fn contact_sheet(tensors: &[f16]) -> RgbImage {
    let columns = BATCHES / 2;
    RgbImage::from_fn((columns * WIDTH) as u32, 2 * HEIGHT as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        let pixel = (y / HEIGHT * columns + x / WIDTH) * RING * TENSOR + y % HEIGHT * WIDTH + x % WIDTH;
        Rgb([0, 1, 2].map(|plane| (tensors[pixel + plane * HEIGHT * WIDTH].to_f32() * 255.0).round() as u8))
    })
}

/// Makes every tensor again on the CPU. A stale or torn frame would show.
fn largest_difference(tensors: &[f16]) -> texref::Result<f32> {
    let mut largest = 0.0_f32;
    for (number, tensor) in tensors.chunks(TENSOR).enumerate() {
        let packed = decoder::picture(number, EXTENT[0], EXTENT[1]);
        let frame = HostFrame::<Nv12>::new(&packed, EXTENT, HDTV)?;
        for pixel in 0..HEIGHT * WIDTH {
            let scaled =
                |index: usize, from: usize, to: usize| (index as f32 + 0.5) * from as f32 / to as f32;
            let rgb = frame
                .rgb([scaled(pixel % WIDTH, EXTENT[0], WIDTH), scaled(pixel / WIDTH, EXTENT[1], HEIGHT)]);
            for (plane, value) in rgb.into_iter().enumerate() {
                largest = largest
                    .max((tensor[plane * HEIGHT * WIDTH + pixel] - f16::from_f32(value)).to_f32().abs());
            }
        }
    }
    Ok(largest)
}
