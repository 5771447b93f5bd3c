//! A frame loop on two streams. One uploads the next frame while the other's kernel reads the last, and the program
//! records no event: each texture orders its own uses.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use example_support::{Result, check, cover, on_gpu, save};
use image::{Rgb, RgbImage};
use texref::prelude::*;
use texref::{PinnedBuffer, Transfer};

texture! {
    Frame<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat }
}
surface! { Exposure<[f32; 4], D2>; }
kernels! {
    Kernels from "examples/frames/frames.ptx" {
        fn expose(frame: &Frame, exposure: &mut Exposure);
    }
}

const FRAME: [usize; 2] = [1280, 720];
const PICTURE: [usize; 2] = [480, 270];
const FRAMES: usize = 120;
const IN_FLIGHT: usize = 2;

/// Films a moving lamp, and adds the frames up into one long exposure.
#[derive(Parser)]
#[command(name = "frames")]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "frames.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    on_gpu(|ctx| film(ctx, &output))
}

fn film(ctx: &Arc<CudaContext>, output: &Path) -> Result {
    let (uploads, compute, kernels) = (&ctx.new_stream()?, &ctx.new_stream()?, Kernels::load(ctx)?);
    let mut exposure = CudaArray::<[f32; 4], D2, LoadStore>::zeros(compute, PICTURE)?;
    let mut ring = VecDeque::<(Owned<Frame>, _)>::new();
    for _ in 0..IN_FLIGHT {
        let buffer = PinnedBuffer::zeros(ctx, FRAME[0] * FRAME[1])?;
        ring.push_back((Frame::owned(CudaArray::zeros(uploads, FRAME)?)?, Transfer::from(buffer)));
    }

    let start = Instant::now();
    for number in 0..FRAMES {
        let (mut frame, earlier) = ring.pop_front().expect("each slot is put back");
        let mut pixels = earlier.wait()?;
        draw(number, &mut pixels);
        // The upload waits for the kernel that last read this texture, and the launch waits for the upload.
        let upload = frame.copy_from_async(uploads, pixels)?;
        // SAFETY: each thread updates at most its own pixel, inside the exposure.
        unsafe { kernels.expose(compute, cover([PICTURE[0], PICTURE[1], 1]), &frame, &mut exposure) }?;
        ring.push_back((frame, upload));
    }
    let sums = exposure.to_vec(compute)?;
    println!(
        "Drew, uploaded and added {FRAMES} frames of {} × {} in {:.0?}",
        FRAME[0],
        FRAME[1],
        start.elapsed()
    );

    let picture = RgbImage::from_fn(PICTURE[0] as u32, PICTURE[1] as u32, |x, y| {
        let [red, green, blue, _] = sums[y as usize * PICTURE[0] + x as usize];
        Rgb([red, green, blue].map(|light| (light * 150.0) as u8))
    });
    save(&picture, output)?;
    check("Largest difference from the CPU twin", largest_difference(&sums)?, 0.0001)
}

/// Where the lamp is in a frame, from 0 to 1.
fn lamp(number: usize) -> [f32; 2] {
    let phase = TAU * number as f32 / FRAMES as f32;
    [0.5 + 0.44 * (3.0 * phase).cos(), 0.5 + 0.42 * (2.0 * phase).sin()]
}

/// Stands in for a camera or a decoder.
fn draw(number: usize, pixels: &mut [[u8; 4]]) {
    const RADIUS: usize = 30;
    let [left, top] = [0, 1].map(|axis| (lamp(number)[axis] * FRAME[axis] as f32) as usize - RADIUS);
    let hue = |third: f32| (160.0 + 95.0 * (TAU * (number as f32 / FRAMES as f32 + third / 3.0)).cos()) as u8;
    pixels.fill([0; 4]);
    for (x, y) in (0..2 * RADIUS).flat_map(|y| (0..2 * RADIUS).map(move |x| (x, y))) {
        if x.abs_diff(RADIUS).pow(2) + y.abs_diff(RADIUS).pow(2) < RADIUS.pow(2) {
            pixels[(top + y) * FRAME[0] + left + x] = [hue(0.0), hue(1.0), hue(2.0), 255];
        }
    }
}

/// Adds the frames up on the CPU, at the pixel under each frame's lamp. A lost, repeated or torn frame would show.
fn largest_difference(sums: &[[f32; 4]]) -> texref::Result<f32> {
    let under_lamp = |number| [0, 1].map(|axis| (lamp(number)[axis] * PICTURE[axis] as f32) as usize);
    let mut rest: Vec<_> =
        (0..FRAMES).map(under_lamp).map(|[x, y]| ([x, y], sums[y * PICTURE[0] + x])).collect();
    let mut pixels = vec![[0; 4]; FRAME[0] * FRAME[1]];
    for number in 0..FRAMES {
        draw(number, &mut pixels);
        let frame = Frame::host(&pixels, FRAME)?;
        for (place, sum) in &mut rest {
            let light = frame.sample([0, 1].map(|axis| (place[axis] as f32 + 0.5) / PICTURE[axis] as f32));
            *sum = std::array::from_fn(|channel| sum[channel] - light[channel]);
        }
    }
    Ok(rest.into_iter().flat_map(|(_, sum)| sum).map(f32::abs).fold(0.0, f32::max))
}
