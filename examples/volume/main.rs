//! A volume renderer. Its scene owns a 3D texture and a transfer table, and the table is rewritten between pictures.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_support::{Result, check, cover, on_gpu, save};
use image::{Rgb, RgbImage};
use texref::HostOf;
use texref::prelude::*;

texture! {
    Density<u16, D3> { coords: Normalized, address_mode: Border, filter_mode: Linear, read_mode: NormalizedFloat }
    /// The colour, and the opacity of one step, for each density.
    Transfer<[f32; 4], D1> { coords: Normalized, filter_mode: Linear }
}
surface! { Canvas<[u8; 4], D2>; }
kernels! {
    Kernels from "examples/volume/volume.ptx" {
        fn render(density: &Density, transfer: &Transfer, canvas: &mut Canvas, camera: Camera, steps: i32);
    }
}

const VOXELS: usize = 128;
const PIXELS: usize = 320;
const STEPS: i32 = 400;
const ENTRIES: usize = 256;

/// The five vectors of `Camera` in volume.cu.
type Camera = [[f32; 3]; 5];

/// A colour, and the density around which it shows with that opacity.
type Band = ([f32; 3], f32, f32);

const LOOKS: [&[Band]; 2] =
    [&[([1.0, 0.8, 0.55], 0.3, 0.6)], &[([0.25, 0.6, 1.0], 0.25, 0.03), ([1.0, 0.35, 0.15], 0.7, 0.6)]];

struct Scene {
    density: Owned<Density>,
    transfer: Owned<Transfer>,
}

/// Renders a generated knot through two transfer tables, side by side.
#[derive(Parser)]
#[command(name = "volume")]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "volume.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    on_gpu(|ctx| render(ctx, &output))
}

fn render(ctx: &Arc<CudaContext>, output: &Path) -> Result {
    let (stream, kernels, voxels, camera) = (&ctx.default_stream(), Kernels::load(ctx)?, knot(), camera());
    let mut scene = Scene {
        density: Density::owned(CudaArray::from_slice(stream, [VOXELS; 3], &voxels)?)?,
        transfer: Transfer::owned(CudaArray::zeros(stream, [ENTRIES])?)?,
    };
    let mut canvas = CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, [PIXELS; 2])?;
    let (mut picture, mut worst) = (RgbImage::new((LOOKS.len() * PIXELS) as u32, PIXELS as u32), 0.0_f32);

    for (panel, bands) in LOOKS.into_iter().enumerate() {
        let (table, cfg) = (transfer_table(bands), cover([PIXELS, PIXELS, 1]));
        scene.transfer.copy_from(stream, &table)?;
        // SAFETY: each thread writes at most its own pixel, inside the canvas.
        unsafe { kernels.render(stream, cfg, &scene.density, &scene.transfer, &mut canvas, camera, STEPS) }?;

        let twins = (Density::host(&voxels, [VOXELS; 3])?, Transfer::host(&table, [ENTRIES])?);
        for (index, [red, green, blue, _]) in canvas.to_vec(stream)?.into_iter().enumerate() {
            let (x, y) = (index % PIXELS, index / PIXELS);
            picture.put_pixel((panel * PIXELS + x) as u32, y as u32, Rgb([red, green, blue]));
            if x % 16 == 0 && y % 16 == 0 {
                let pairs = trace(&twins, camera, [x as f32, y as f32]).into_iter().zip([red, green, blue]);
                worst = pairs.map(|(cpu, gpu)| (cpu * 255.0 - f32::from(gpu)).abs()).fold(worst, f32::max);
            }
        }
    }
    save(&picture, output)?;
    check("Largest difference from the CPU twin, in levels of 255", worst, 0.51)
}

/// One ray of the kernel, on the CPU.
fn trace(
    (density, transfer): &(HostOf<Density>, HostOf<Transfer>),
    camera: Camera,
    [x, y]: [f32; 2],
) -> [f32; 3] {
    let ([corner, right, down, step, light], mut color, mut clear) = (camera, [0.0; 3], 1.0);
    for i in 0..STEPS {
        let p = [0, 1, 2]
            .map(|a| (i as f32).mul_add(step[a], y.mul_add(down[a], x.mul_add(right[a], corner[a]))));
        let here = density.sample(p);
        let matter = transfer.sample([here]);
        let lit = density.sample([0, 1, 2].map(|a| p[a] + light[a]));
        let weight = clear * matter[3] * (0.55 + 9.0 * (here - lit)).clamp(0.0, 1.0);
        color = [0, 1, 2].map(|channel| color[channel] + weight * matter[channel]);
        clear *= 1.0 - matter[3];
    }
    color
}

/// Parallel rays through the unit cube, tilted about x.
fn camera() -> Camera {
    let (sine, cosine) = 0.55_f32.sin_cos();
    let (right, down, ahead) = ([1.0, 0.0, 0.0], [0.0, cosine, -sine], [0.0, sine, cosine]);
    let times = |vector: [f32; 3], length: f32| vector.map(|part| part * length);
    let (corner, pixel) =
        ([0, 1, 2].map(|a| 0.5 - (right[a] + down[a] + ahead[a]) / 2.0), 1.0 / PIXELS as f32);
    [
        corner,
        times(right, pixel),
        times(down, pixel),
        times(ahead, 1.0 / STEPS as f32),
        [-0.003, -0.005, -0.002],
    ]
}

/// A trefoil knot, whose density falls away from its curve.
fn knot() -> Vec<u16> {
    let voxel = |index: usize| {
        let [x, y, z] = [1, VOXELS, VOXELS * VOXELS]
            .map(|step| ((index / step % VOXELS) as f32 + 0.5) / VOXELS as f32 - 0.5);
        // The curve passes each half-plane through the z axis twice.
        let (sine, cosine) = (1.5 * y.atan2(x) + TAU / 8.0).sin_cos();
        let distance = |side: f32| (x.hypot(y) - 0.26 - side * 0.11 * cosine).hypot(z - side * 0.11 * sine);
        let density = (-(distance(1.0).min(distance(-1.0)) / 0.07).powi(2)).exp();
        (density * f32::from(u16::MAX)) as u16
    };
    (0..VOXELS.pow(3)).map(voxel).collect()
}

fn transfer_table(bands: &[Band]) -> Vec<[f32; 4]> {
    let entry = |index: usize| {
        let density = (index as f32 + 0.5) / ENTRIES as f32;
        let nearest = bands.iter().min_by(|a, b| (a.1 - density).abs().total_cmp(&(b.1 - density).abs()));
        let &([red, green, blue], centre, opacity) = nearest.expect("each look has a band");
        [red, green, blue, opacity * (1.0 - (density - centre).abs() / 0.15).max(0.0)]
    };
    (0..ENTRIES).map(entry).collect()
}
