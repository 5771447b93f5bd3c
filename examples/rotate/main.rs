//! Rotates a picture. Its kernel is in examples/kernels/src/rotate.rs. With a GPU that runs from committed PTX, and
//! needs only the driver. Without one, the same function runs on the CPU and draws the same picture.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_kernels::Kernels;
use example_kernels::rotate::{Photo, Turn, rotate};
use image::ImageFormat;
use texref::kernel::Grid;
use texref::prelude::*;

/// Rotates a picture about its centre, on the GPU if there is one. The picture repeats to fill the corners.
#[derive(Parser)]
#[command(name = "rotate")]
struct Options {
    /// A PNG, JPEG or PGM file [default: a generated test picture]
    input: Option<PathBuf>,
    /// The angle, anticlockwise
    #[arg(long, value_name = "RADIANS", default_value_t = 0.5, allow_negative_numbers = true, value_parser = finite)]
    angle: f32,
    /// The PNG file to write
    #[arg(short, long, default_value = "rotated.png")]
    output: PathBuf,
    /// Draw on the CPU too, and fail unless every pixel is the same
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Options { input, angle, output, check }: &Options) -> Result<(), Box<dyn Error>> {
    let mut picture = example_support::pictures::open_or_generate(input.as_deref())?;
    let extent = [picture.width() as usize, picture.height() as usize];
    let pixels: &[[u8; 4]] = bytemuck::cast_slice(&picture);
    let turn = Turn::new(*angle, extent);
    let (rotated, place) = match texref::context(0) {
        Ok(ctx) => (on_gpu(&ctx, pixels, extent, turn)?, format!("the GPU ({})", ctx.name()?)),
        Err(error) if *check => return Err(format!("`--check` needs a GPU, but {error}").into()),
        Err(texref::Error::NoDriver | texref::Error::NoDevice { .. }) => {
            (on_cpu(pixels, extent, turn)?, "the CPU, as there is no CUDA GPU".into())
        }
        Err(error) => (on_cpu(pixels, extent, turn)?, format!("the CPU, as {error}")),
    };
    if *check {
        example_support::check_equal("Pixels", &rotated, &on_cpu(pixels, extent, turn)?)?;
    }
    picture.copy_from_slice(rotated.as_flattened());
    picture
        .save_with_format(output, ImageFormat::Png)
        .map_err(|why| format!("cannot write {}: {why}", output.display()))?;
    println!("Rotated {} × {} pixels by {angle} rad on {place}: {}", extent[0], extent[1], output.display());
    Ok(())
}

fn on_gpu(
    ctx: &Arc<CudaContext>,
    pixels: &[[u8; 4]],
    extent: [usize; 2],
    turn: Turn,
) -> texref::Result<Vec<[u8; 4]>> {
    let (stream, kernels) = (ctx.default_stream(), Kernels::load(ctx)?);
    let input = CudaArray::<[u8; 4], D2>::from_slice(&stream, extent, pixels)?;
    let mut output = CudaArray::<[u8; 4], D2, LoadStore>::zeros(&stream, extent)?;
    kernels.rotate(&stream, &input, turn, &mut output)?;
    output.to_vec(&stream)
}

fn on_cpu(pixels: &[[u8; 4]], extent: [usize; 2], turn: Turn) -> texref::Result<Vec<[u8; 4]>> {
    let mut output = Grid::zeros(extent);
    rotate::on_cpu(&Photo::host(pixels, extent)?, turn, &mut output)?;
    Ok(output.into_inner())
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|angle: &f32| angle.is_finite()).ok_or("give a number of radians, such as 0.5")
}
