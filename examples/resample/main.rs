//! Resizes a picture, and warps it, with no kernel of its own. The GPU and the CPU write the same file.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, ValueEnum};
use example_support::{Result, check_equal, pictures, with_or_without_gpu};
use image::{DynamicImage, ImageFormat, RgbaImage};
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::{CatmullRom, Perspective, Resample, Resize};

/// Colours times alpha, so that what is transparent lends no colour to its neighbours.
type Pixel = [u16; 4];

texture! {
    Picture<Pixel, D2> { address_mode: UnnormalizedBorder, read_mode: NormalizedFloat }
}

/// Resizes a picture, on the GPU if there is one.
#[derive(Parser)]
#[command(name = "resample")]
struct Options {
    /// A PNG, JPEG or PGM file [default: a generated test picture]
    input: Option<PathBuf>,
    /// The result's width and height
    #[arg(long, value_name = "WxH", default_value = "320x320", value_parser = size)]
    size: [usize; 2],
    /// What becomes of other proportions
    #[arg(long, default_value = "stretch")]
    fit: Fit,
    /// Then move the pixels by this matrix, row by row: 6 numbers for an affine map, or 9 for a perspective
    #[arg(long, value_name = "A,B,C,...", allow_hyphen_values = true, value_parser = matrix)]
    warp: Option<Perspective>,
    /// The PNG or JPEG file to write
    #[arg(short, long, default_value = "resampled.png")]
    output: PathBuf,
    /// Resample on the CPU too, and fail unless every pixel is the same
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Fit {
    Stretch,
    Crop,
    Letterbox,
}

fn main() -> ExitCode {
    let options = Options::parse();
    with_or_without_gpu(|ctx| run(ctx, &options))
}

fn run(ctx: Option<&Arc<CudaContext>>, options @ Options { size, output, .. }: &Options) -> Result {
    let picture = pictures::open_or_generate(options.input.as_deref())?;
    let extent = [picture.width() as usize, picture.height() as usize];
    let pixels = Vec::from_iter(picture.pixels().map(|pixel| premultiplied(pixel.0)));
    let resize = match options.fit {
        Fit::Stretch => Resize::Stretch,
        Fit::Crop => Resize::Crop,
        Fit::Letterbox => Resize::Letterbox([0.0, 0.0, 0.0, 1.0]),
    };
    let result = match ctx {
        Some(ctx) => on_gpu(&ctx.default_stream(), &pixels, extent, resize, options)?,
        None if options.check => return Err("`--check` needs a GPU, and there is none".into()),
        None => on_cpu(&pixels, extent, resize, options)?,
    };
    if options.check {
        check_equal("Pixels", &result, &on_cpu(&pixels, extent, resize, options)?)?;
    }

    let bytes = Vec::from_iter(result.into_iter().flat_map(straight));
    let picture = RgbaImage::from_raw(size[0] as u32, size[1] as u32, bytes).expect("it has that size");
    // Encoding first leaves an existing file alone if the format cannot be written.
    let mut file = Cursor::new(Vec::new());
    ImageFormat::from_path(output)
        .and_then(|format| DynamicImage::from(picture).write_to(&mut file, format))
        .and_then(|()| Ok(std::fs::write(output, file.get_ref())?))
        .map_err(|why| format!("cannot write {}: {why}", output.display()))?;
    let place = if ctx.is_some() { "GPU" } else { "CPU" };
    println!("Resampled {extent:?} to {size:?} on the {place}: {}", output.display());
    Ok(())
}

fn on_gpu(
    stream: &Arc<CudaStream>,
    pixels: &[Pixel],
    extent: [usize; 2],
    resize: Resize,
    options: &Options,
) -> texref::Result<Vec<Pixel>> {
    let source = CudaArray::<Pixel, D2>::from_slice(stream, extent, pixels)?;
    let mut resized = CudaArray::<Pixel, D2, LoadStore>::zeros(stream, options.size)?;
    Picture::resample(resize).launch(stream, &source, &mut resized)?;
    let Some(warp) = options.warp else { return resized.to_vec(stream) };
    let mut warped = CudaArray::<Pixel, D2, LoadStore>::zeros(stream, options.size)?;
    Picture::resample(warp).filter(CatmullRom).launch(stream, &resized, &mut warped)?;
    warped.to_vec(stream)
}

fn on_cpu(
    pixels: &[Pixel],
    extent: [usize; 2],
    resize: Resize,
    options: &Options,
) -> texref::Result<Vec<Pixel>> {
    let mut resized = Grid::zeros(options.size);
    Picture::resample(resize).on_cpu(&Picture::host(pixels, extent)?, &mut resized)?;
    let Some(warp) = options.warp else { return Ok(resized.into_inner()) };
    let mut warped = Grid::zeros(options.size);
    Picture::resample(warp)
        .filter(CatmullRom)
        .on_cpu(&Picture::host(&resized, options.size)?, &mut warped)?;
    Ok(warped.into_inner())
}

fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> Pixel {
    [red, green, blue, 255].map(|channel| u16::from(channel) * u16::from(alpha))
}

fn straight(pixel: Pixel) -> [u8; 4] {
    let [red, green, blue, alpha] = pixel.map(f32::from);
    let scale = 255.0 / alpha.max(1.0);
    [red * scale, green * scale, blue * scale, alpha / 255.0].map(|channel| channel.round() as u8)
}

fn size(text: &str) -> std::result::Result<[usize; 2], &'static str> {
    let length = |text: &str| text.parse().ok().filter(|length| (1..=16384).contains(length));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([length(width)?, length(height)?]))
        .ok_or("give a width and a height from 1 to 16384, such as 224x224")
}

fn matrix(text: &str) -> std::result::Result<Perspective, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    match *numbers.unwrap_or_default() {
        [a, b, c, d, e, f] => Ok(Perspective::new([[a, b, c], [d, e, f], [0.0, 0.0, 1.0]])),
        [a, b, c, d, e, f, g, h, i] => Ok(Perspective::new([[a, b, c], [d, e, f], [g, h, i]])),
        _ => Err("give 6 or 9 numbers, such as 1,0.3,-40,0,1,0"),
    }
}
