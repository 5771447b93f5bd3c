//! Loads a block-compressed DDS file with its mip levels, which the GPU samples without unpacking.

mod bricks;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use ddsfile::{Dds, DxgiFormat};
use example_support::{Result, check, cover, on_gpu, save};
use image::{Rgb, RgbImage};
use texref::Block;
use texref::prelude::*;

texture! {
    Albedo<Bc1, D2> {
        coords: Normalized,
        address_mode: Wrap,
        filter_mode: Linear,
        mipmap_filter_mode: Linear,
        max_anisotropy: 16,
        read_mode: Srgb,
    }
}
surface! { Canvas<[u8; 4], D2>; }
kernels! {
    Kernels from "examples/compressed/compressed.ptx" {
        fn show(albedo: &Albedo, canvas: &mut Canvas);
    }
}

const WIDTH: usize = 640;
const HEIGHT: usize = 256;

/// Shows a corner of a compressed texture, and the texture as a floor in perspective.
#[derive(Parser)]
#[command(name = "compressed")]
struct Options {
    /// A 2D DDS file of BC1, BC2, BC3 or BC7 colours [default: writes bricks.dds beside the output, and reads that]
    input: Option<PathBuf>,
    /// The PNG file to write
    #[arg(short, long, default_value = "compressed.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { input, output } = Options::parse();
    on_gpu(|ctx| {
        let path = input.map_or_else(|| write_bricks(output.with_file_name("bricks.dds")), Ok)?;
        let read = || -> Result<_> { Ok(Dds::read(File::open(&path)?)?) };
        let dds = read().map_err(|why| format!("cannot read {} as a DDS file: {why}", path.display()))?;
        match dds.get_dxgi_format() {
            _ if dds.get_depth() > 1 => Err("this DDS file is a volume; give a 2D one".into()),
            Some(DxgiFormat::BC1_UNorm | DxgiFormat::BC1_UNorm_sRGB) => {
                show::<Bc1>(ctx, &dds, bcdec_rs::bc1, &output)
            }
            Some(DxgiFormat::BC2_UNorm | DxgiFormat::BC2_UNorm_sRGB) => {
                show::<Bc2>(ctx, &dds, bcdec_rs::bc2, &output)
            }
            Some(DxgiFormat::BC3_UNorm | DxgiFormat::BC3_UNorm_sRGB) => {
                show::<Bc3>(ctx, &dds, bcdec_rs::bc3, &output)
            }
            Some(DxgiFormat::BC7_UNorm | DxgiFormat::BC7_UNorm_sRGB) => {
                show::<Bc7>(ctx, &dds, bcdec_rs::bc7, &output)
            }
            _ => Err("this DDS file is not in BC1, BC2, BC3 or BC7".into()),
        }
    })
}

fn write_bricks(path: PathBuf) -> Result<PathBuf> {
    let mut file = File::create(&path).map_err(|why| format!("cannot write {}: {why}", path.display()))?;
    bricks::dds()?.write(&mut file)?;
    Ok(path)
}

fn show<B>(ctx: &Arc<CudaContext>, dds: &Dds, decode: fn(&[u8], &mut [u8], usize), output: &Path) -> Result
where
    B: Block<Floats = [f32; 4]> + texref::rules::Bytes,
{
    let (stream, kernels) = (&ctx.default_stream(), Kernels::load(ctx)?);
    let extent = [dds.get_width(), dds.get_height()].map(|length| length as usize);
    let levels = levels::<B>(dds, extent)?;
    let chain = CudaMipmappedArray::<B, D2>::from_levels(stream, extent, &levels)?;
    println!("{} × {} texels of {}, in {} levels", extent[0], extent[1], B::STORED, levels.len());

    // The kernel takes any texture that reads as `Albedo` does.
    let albedo = Albedo::builder().set_format::<B>().owned(chain)?;
    let mut canvas = CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, [WIDTH, HEIGHT])?;
    // SAFETY: each thread writes at most its own pixel, inside the canvas.
    unsafe { kernels.show(stream, cover([WIDTH, HEIGHT, 1]), &albedo, &mut canvas) }?;
    let pixels = canvas.to_vec(stream)?;

    let picture = RgbImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
        let [red, green, blue, _] = pixels[y as usize * WIDTH + x as usize];
        Rgb([red, green, blue])
    });
    save(&picture, output)?;

    let mut worst = 0;
    for (x, y) in (0..extent[1].min(HEIGHT)).flat_map(|y| (0..extent[0].min(HEIGHT)).map(move |x| (x, y))) {
        let mut texels = [[[0_u8; 4]; 4]; 4];
        let block = &levels[0][y / 4 * extent[0].div_ceil(4) + x / 4];
        decode(bytemuck::bytes_of(block), bytemuck::bytes_of_mut(&mut texels), 16);
        let pairs = texels[y % 4][x % 4].into_iter().zip(pixels[y * WIDTH + x]).take(3);
        worst = pairs.map(|(cpu, gpu)| cpu.abs_diff(gpu)).fold(worst, u8::max);
    }
    // Direct3D lets a decoder be off by one level and 3% of a block's range.
    check("Largest difference from a decoder on the CPU, in levels of 255", worst.into(), 9.0)
}

/// The blocks of each level of the file's first layer.
fn levels<B: Block>(dds: &Dds, extent: [usize; 2]) -> Result<Vec<&[B]>> {
    let (mut rest, mut levels) = (&dds.data[..], Vec::new());
    for level in 0..dds.get_num_mipmap_levels().clamp(1, 32) {
        let [across, down] = extent.map(|length| (length >> level).max(1).div_ceil(4));
        let bytes = across.saturating_mul(down).saturating_mul(size_of::<B>());
        let blocks = rest.split_off(..bytes).ok_or(format!("the DDS file ends inside level {level}"))?;
        levels.push(bytemuck::cast_slice(blocks));
    }
    Ok(levels)
}
