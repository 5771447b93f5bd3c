//! A volume renderer. Its scene owns a 3D texture and a transfer table, and the table is rewritten between pictures.
//! Its kernel is in examples/kernels/src/volume.rs.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_kernels::Kernels;
use example_kernels::volume::{Camera, Density, Transfer, render};
use example_support::{Result, check_equal, save, with_or_without_gpu};
use glam::{Mat3, Vec3};
use image::{Rgb, RgbImage};
use texref::kernel::Grid;
use texref::prelude::*;

const VOXELS: usize = 128;
const PIXELS: usize = 320;
const STEPS: u32 = 400;
const ENTRIES: usize = 256;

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
    with_or_without_gpu(|ctx| draw(ctx, &output))
}

fn draw(ctx: Option<&Arc<CudaContext>>, output: &Path) -> Result {
    let voxels = knot();
    let panels = on_cpu(&voxels)?;
    if let Some(ctx) = ctx {
        check_equal("Pixels", &on_gpu(ctx, &voxels)?, &panels)?;
    }
    let picture = RgbImage::from_fn((LOOKS.len() * PIXELS) as u32, PIXELS as u32, |x, y| {
        let (panel, x) = (x as usize / PIXELS, x as usize % PIXELS);
        let [red, green, blue, _] = panels[(panel * PIXELS + y as usize) * PIXELS + x];
        Rgb([red, green, blue])
    });
    save(&picture, output)
}

/// The pixels of each panel in turn.
fn on_gpu(ctx: &Arc<CudaContext>, voxels: &[u16]) -> texref::Result<Vec<[u8; 4]>> {
    let (stream, kernels, mut panels) = (&ctx.default_stream(), Kernels::load(ctx)?, Vec::new());
    let mut scene = Scene {
        density: Density::owned(CudaArray::from_slice(stream, [VOXELS; 3], voxels)?)?,
        transfer: Transfer::owned(CudaArray::zeros(stream, [ENTRIES])?)?,
    };
    let mut canvas = CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, [PIXELS; 2])?;
    for bands in LOOKS {
        scene.transfer.copy_from(stream, &transfer_table(bands))?;
        kernels.render(stream, &scene.density, &scene.transfer, camera(), &mut canvas)?;
        panels.extend(canvas.to_vec(stream)?);
    }
    Ok(panels)
}

fn on_cpu(voxels: &[u16]) -> texref::Result<Vec<[u8; 4]>> {
    let (density, mut panels) = (Density::host(voxels, [VOXELS; 3])?, Vec::new());
    for bands in LOOKS {
        let (table, mut canvas) = (transfer_table(bands), Grid::zeros([PIXELS; 2]));
        render::on_cpu(&density, &Transfer::host(&table, [ENTRIES])?, camera(), &mut canvas)?;
        panels.extend(canvas.into_inner());
    }
    Ok(panels)
}

/// Parallel rays through the unit cube, tilted about x.
fn camera() -> Camera {
    let Mat3 { x_axis: right, y_axis: down, z_axis: ahead } = Mat3::from_rotation_x(-0.55);
    Camera {
        corner: 0.5 - (right + down + ahead) / 2.0,
        right: right / PIXELS as f32,
        down: down / PIXELS as f32,
        step: ahead / STEPS as f32,
        light: Vec3::new(-0.003, -0.005, -0.002),
        steps: STEPS,
    }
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
