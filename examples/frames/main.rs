//! A frame loop on two streams. One uploads the next frame while the other's kernel reads the last, and the program
//! records no event: each texture orders its own uses. The kernel is in examples/kernels/src/frames.rs.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use example_kernels::Kernels;
use example_kernels::frames::{Frame, expose};
use example_support::{Result, check_equal, save, with_or_without_gpu};
use image::{Rgb, RgbImage};
use texref::kernel::Grid;
use texref::prelude::*;
use texref::{PinnedBuffer, Transfer};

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
    with_or_without_gpu(|ctx| film(ctx, &output))
}

fn film(ctx: Option<&Arc<CudaContext>>, output: &Path) -> Result {
    let sums = timed("CPU", on_cpu)?;
    if let Some(ctx) = ctx {
        // A lost, repeated or torn frame would show.
        check_equal("Pixels", &timed("GPU", || on_gpu(ctx))?, &sums)?;
    }
    let picture = RgbImage::from_fn(PICTURE[0] as u32, PICTURE[1] as u32, |x, y| {
        let [red, green, blue, _] = sums[y as usize * PICTURE[0] + x as usize];
        Rgb([red, green, blue].map(|light| (light * 150.0) as u8))
    });
    save(&picture, output)
}

fn timed<T>(place: &str, work: impl FnOnce() -> texref::Result<T>) -> texref::Result<T> {
    let (start, [width, height]) = (Instant::now(), FRAME);
    work().inspect(|_| {
        println!(
            "Drew {FRAMES} frames of {width} × {height}, and added them on the {place}, in {:.0?}",
            start.elapsed()
        )
    })
}

fn on_gpu(ctx: &Arc<CudaContext>) -> texref::Result<Vec<[f32; 4]>> {
    let (uploads, compute, kernels) = (&ctx.new_stream()?, &ctx.new_stream()?, Kernels::load(ctx)?);
    let mut exposure = CudaArray::<[f32; 4], D2, LoadStore>::zeros(compute, PICTURE)?;
    let mut ring = VecDeque::<(Owned<Frame>, _)>::new();
    for _ in 0..IN_FLIGHT {
        let buffer = PinnedBuffer::zeros(ctx, FRAME[0] * FRAME[1])?;
        ring.push_back((Frame::owned(CudaArray::zeros(uploads, FRAME)?)?, Transfer::from(buffer)));
    }

    for number in 0..FRAMES {
        let (mut frame, earlier) = ring.pop_front().expect("each slot is put back");
        let mut pixels = earlier.wait()?;
        draw(number, &mut pixels);
        // The upload waits for the kernel that last read this texture, and the launch waits for the upload.
        let upload = frame.copy_from_async(uploads, pixels)?;
        kernels.expose(compute, &frame, &mut exposure)?;
        ring.push_back((frame, upload));
    }
    exposure.to_vec(compute)
}

fn on_cpu() -> texref::Result<Vec<[f32; 4]>> {
    let (mut pixels, mut exposure) = (vec![[0; 4]; FRAME[0] * FRAME[1]], Grid::zeros(PICTURE));
    for number in 0..FRAMES {
        draw(number, &mut pixels);
        expose::on_cpu(&Frame::host(&pixels, FRAME)?, &mut exposure)?;
    }
    Ok(exposure.into_inner())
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
