//! Cone-beam CT: projects a generated phantom, and reconstructs it by Feldkamp's filtered back-projection.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_support::{Result, check, cover, on_gpu, save};
use image::{GrayImage, Luma};
use texref::prelude::*;

texture! {
    Volume<f32, D3> { coords: Normalized, address_mode: Border, filter_mode: Linear }
    /// One layer for each angle, addressed in pixels.
    Views<f32, D2Layered> { address_mode: UnnormalizedBorder, filter_mode: Linear }
}
surface! {
    VolumeOut<f32, D3>;
    ViewsOut<f32, D2Layered>;
}
kernels! {
    Kernels from "examples/tomography/tomography.ptx" {
        fn draw(parts: &[Ellipsoid], count: i32, phantom: &mut VolumeOut);
        fn project(volume: &Volume, views: &mut ViewsOut, first_view: i32, source: f32, pixel: f32);
        fn filter(views: &Views, filtered: &mut ViewsOut, source: f32, pixel: f32);
        fn back_project(filtered: &Views, volume: &mut VolumeOut, first_view: i32, count: i32, source: f32, pixel: f32);
    }
}

/// Voxels along each axis of the volume, and pixels along each of the detector. The kernels need a multiple of 16.
const SIDE: usize = 256;
const VIEWS: usize = 360;
const VIEWS_PER_LAUNCH: usize = 30;
/// The source's distance and a pixel's width, where the volume fills -1..1.
const SOURCE: f32 = 4.0;
const PIXEL: f32 = 2.1 / SIDE as f32;

/// A centre, three radii, and the density that is added inside.
type Ellipsoid = [f32; 7];

const PHANTOM: [Ellipsoid; 8] = [
    [0.0, 0.0, 0.0, 0.72, 0.9, 0.8, 1.0],
    [0.0, 0.0, 0.0, 0.66, 0.84, 0.74, -0.6],
    [-0.25, -0.1, 0.0, 0.14, 0.36, 0.25, -0.25],
    [0.24, -0.1, 0.05, 0.1, 0.27, 0.2, -0.25],
    [0.0, -0.58, -0.05, 0.18, 0.14, 0.3, 0.2],
    [-0.2, 0.55, 0.0, 0.07, 0.07, 0.07, 0.5],
    [0.02, 0.55, 0.0, 0.045, 0.045, 0.045, 0.5],
    [0.18, 0.55, 0.0, 0.02, 0.02, 0.02, 0.5],
];

/// Scans a phantom and reconstructs it. The picture shows a slice of the phantom, one projection, and the same slice
/// of the reconstruction.
#[derive(Parser)]
#[command(name = "tomography")]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "tomography.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    on_gpu(|ctx| scan(ctx, &output))
}

fn scan(ctx: &Arc<CudaContext>, output: &Path) -> Result {
    let (stream, kernels) = (&ctx.default_stream(), Kernels::load(ctx)?);
    let new_volume = || CudaArray::<f32, D3, LoadStore>::zeros(stream, [SIDE; 3]);
    let new_views = || CudaArray::<f32, D2Layered, LoadStore>::zeros(stream, [SIDE, SIDE, VIEWS]);
    let (mut phantom, mut views, mut filtered, mut result) =
        (new_volume()?, new_views()?, new_views()?, new_volume()?);
    let (voxels, batch) = (cover([SIDE; 3]), cover([SIDE, SIDE, VIEWS_PER_LAUNCH]));

    let parts = stream.clone_htod(&PHANTOM)?;
    // SAFETY: it reads `count` ellipsoids, and each thread writes its own voxel.
    unsafe { kernels.draw(stream, voxels, &parts, PHANTOM.len() as i32, &mut phantom) }?;
    in_batches(stream, "Projecting", |first| {
        // SAFETY: each thread writes its own pixel.
        unsafe { kernels.project(stream, batch, &phantom, &mut views, first, SOURCE, PIXEL) }
    })?;
    // SAFETY: each thread writes its own pixel.
    unsafe { kernels.filter(stream, cover([SIDE, SIDE, VIEWS]), &views, &mut filtered, SOURCE, PIXEL) }?;
    in_batches(stream, "Back-projecting", |first| {
        let count = VIEWS_PER_LAUNCH as i32;
        // SAFETY: each thread updates its own voxel.
        unsafe { kernels.back_project(stream, voxels, &filtered, &mut result, first, count, SOURCE, PIXEL) }
    })?;

    let (truth, view, found) =
        (phantom.to_vec(stream)?, views.layer(0)?.to_vec(stream)?, result.to_vec(stream)?);
    let middle = SIDE * SIDE * (SIDE / 2);
    save(&side_by_side([&truth[middle..], &view, &found[middle..]]), output)?;
    let exact: Vec<_> = (0..SIDE * SIDE).map(|pixel| line_integral(pixel % SIDE, pixel / SIDE)).collect();
    check(
        "Relative error of the first projection, against exact line integrals",
        relative_error(&view, &exact),
        0.02,
    )?;
    check(
        "Relative error of the reconstruction, with its blurred edges",
        relative_error(&found, &truth),
        0.2,
    )?;
    let (flat_found, flat_truth): (Vec<_>, Vec<_>) =
        flat_voxels(&truth).map(|at| (found[at], truth[at])).unzip();
    check(
        "Relative error in the middle slices, away from edges",
        relative_error(&flat_found, &flat_truth),
        0.02,
    )
}

/// The voxels inside the phantom and far from an edge, near the source's plane, where Feldkamp's method is exact.
fn flat_voxels(phantom: &[f32]) -> impl Iterator<Item = usize> {
    let is_level =
        |at: usize, step: usize| phantom[at - step] == phantom[at] && phantom[at + step] == phantom[at];
    let slices = SIDE * SIDE * (SIDE / 2 - 8)..SIDE * SIDE * (SIDE / 2 + 8);
    slices.filter(move |&at| {
        phantom[at] > 0.0 && [3, 3 * SIDE, 3 * SIDE * SIDE].iter().all(|&step| is_level(at, step))
    })
}

/// Launches once for each batch of views, and shows how many are done.
fn in_batches(stream: &CudaStream, stage: &str, mut launch: impl FnMut(i32) -> texref::Result<()>) -> Result {
    for first in (0..VIEWS).step_by(VIEWS_PER_LAUNCH) {
        launch(first as i32)?;
        stream.synchronize()?;
        print!("\r{stage}: {} of {VIEWS} views", first + VIEWS_PER_LAUNCH);
        io::stdout().flush()?;
    }
    println!();
    Ok(())
}

/// What a pixel of the first view sees: each ellipsoid's chord, times its density.
fn line_integral(column: usize, row: usize) -> f32 {
    let [u, v] = [column, row].map(|index| (index as f32 + 0.5 - SIDE as f32 / 2.0) * PIXEL);
    let (source, ray) = ([SOURCE, 0.0, 0.0], [-SOURCE, u, v]);
    let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let chord = |part: &Ellipsoid| {
        let start = [0, 1, 2].map(|axis| (source[axis] - part[axis]) / part[3 + axis]);
        let step = [0, 1, 2].map(|axis| ray[axis] / part[3 + axis]);
        let discriminant = dot(start, step).powi(2) - dot(step, step) * (dot(start, start) - 1.0);
        2.0 * discriminant.max(0.0).sqrt() / dot(step, step) * dot(ray, ray).sqrt()
    };
    PHANTOM.iter().map(|part| chord(part) * part[6]).sum()
}

/// The root mean square of the difference, over that of `expected`.
fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    let error: f64 = found.iter().zip(expected).map(|(a, b)| f64::from(a - b).powi(2)).sum();
    (error / expected.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>()).sqrt() as f32
}

fn side_by_side(panels: [&[f32]; 3]) -> GrayImage {
    GrayImage::from_fn(3 * SIDE as u32, SIDE as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        Luma([(panels[x / SIDE][y * SIDE + x % SIDE] * 255.0).round() as u8])
    })
}
