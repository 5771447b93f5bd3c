//! Cone-beam CT: projects a generated phantom, and reconstructs it by Feldkamp's filtered back-projection. The kernels
//! are in examples/kernels/src/tomography.rs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use example_kernels::Kernels;
use example_kernels::tomography::*;
use example_support::{Result, check, check_equal, save, with_or_without_gpu};
use glam::Vec3;
use image::{GrayImage, Luma};
use texref::kernel::{Grid, upload};
use texref::prelude::*;

/// The size of a scan, and the errors that it may have.
#[derive(Clone, Copy)]
struct Plan {
    /// Voxels along each axis of the volume, and pixels along each of the detector.
    side: usize,
    views: usize,
    /// Those of the first projection, the whole volume, and its middle slices away from edges.
    limits: [f32; 3],
}

const FULL: Plan = Plan { side: 256, views: 360, limits: [0.02, 0.2, 0.02] };
/// A 128th of the work, for the CPU. Its voxels are coarser, so its edges blur more.
const SMALL: Plan = Plan { side: 64, views: 180, limits: [0.05, 0.3, 0.03] };
const VIEWS_PER_LAUNCH: usize = 30;

const fn ellipsoid(centre: [f32; 3], radii: [f32; 3], density: f32) -> Ellipsoid {
    Ellipsoid { centre: Vec3::from_array(centre), radii: Vec3::from_array(radii), density }
}

const PHANTOM: [Ellipsoid; 8] = [
    ellipsoid([0.0, 0.0, 0.0], [0.72, 0.9, 0.8], 1.0),
    ellipsoid([0.0, 0.0, 0.0], [0.66, 0.84, 0.74], -0.6),
    ellipsoid([-0.25, -0.1, 0.0], [0.14, 0.36, 0.25], -0.25),
    ellipsoid([0.24, -0.1, 0.05], [0.1, 0.27, 0.2], -0.25),
    ellipsoid([0.0, -0.58, -0.05], [0.18, 0.14, 0.3], 0.2),
    ellipsoid([-0.2, 0.55, 0.0], [0.07; 3], 0.5),
    ellipsoid([0.02, 0.55, 0.0], [0.045; 3], 0.5),
    ellipsoid([0.18, 0.55, 0.0], [0.02; 3], 0.5),
];

/// The phantom, its projections, and its reconstruction.
type Scan = [Vec<f32>; 3];

/// Scans a phantom and reconstructs it. The picture shows a slice of the phantom, one projection, and the same slice
/// of the reconstruction. Without a GPU, the scan is smaller.
#[derive(Parser)]
#[command(name = "tomography")]
struct Options {
    /// The PNG file to write
    #[arg(short, long, default_value = "tomography.png")]
    output: PathBuf,
}

fn main() -> ExitCode {
    let Options { output } = Options::parse();
    with_or_without_gpu(|ctx| {
        let small = on_cpu(SMALL)?;
        let Some(ctx) = ctx else { return report(SMALL, &small, &output) };
        check_equal("Values of the small scan", &on_gpu(ctx, SMALL)?.concat(), &small.concat())?;
        report(FULL, &on_gpu(ctx, FULL)?, &output)
    })
}

impl Plan {
    fn scanner(self) -> Scanner {
        Scanner { source: 4.0, pixel: 2.1 / self.side as f32 }
    }

    /// The extents of the volume and of the views.
    fn extents(self) -> [[usize; 3]; 2] {
        [[self.side; 3], [self.side, self.side, self.views]]
    }

    /// Back-projects each batch of views, and shows how many are done.
    fn in_batches(self, place: &str, mut back_project: impl FnMut([u32; 2]) -> Result) -> Result {
        for first in (0..self.views).step_by(VIEWS_PER_LAUNCH) {
            let end = self.views.min(first + VIEWS_PER_LAUNCH);
            back_project([first as u32, end as u32])?;
            print!("\rBack-projecting on the {place}: {end} of {} views", self.views);
            io::stdout().flush()?;
        }
        println!();
        Ok(())
    }
}

fn on_gpu(ctx: &Arc<CudaContext>, plan: Plan) -> Result<Scan> {
    let (stream, kernels) = (&ctx.default_stream(), Kernels::load(ctx)?);
    let (scanner, [voxels, pixels]) = (plan.scanner(), plan.extents());
    let new_volume = || CudaArray::<f32, D3, LoadStore>::zeros(stream, voxels);
    let new_views = || CudaArray::<f32, D2Layered, LoadStore>::zeros(stream, pixels);
    let (mut phantom, mut views, mut filtered, mut result) =
        (new_volume()?, new_views()?, new_views()?, new_volume()?);

    kernels.draw(stream, &upload(stream, &PHANTOM)?, &mut phantom)?;
    kernels.project(stream, &phantom, scanner, &mut views)?;
    kernels.filter(stream, &views, scanner, &mut filtered)?;
    plan.in_batches("GPU", |batch| {
        kernels.back_project(stream, &filtered, batch, scanner, &mut result)?;
        Ok(stream.synchronize()?)
    })?;
    Ok([phantom.to_vec(stream)?, views.to_vec(stream)?, result.to_vec(stream)?])
}

fn on_cpu(plan: Plan) -> Result<Scan> {
    let (scanner, [voxels, pixels]) = (plan.scanner(), plan.extents());
    let [mut phantom, mut views, mut filtered, mut result] =
        [voxels, pixels, pixels, voxels].map(Grid::zeros);

    draw::on_cpu(&PHANTOM, &mut phantom)?;
    project::on_cpu(&Volume::host(&phantom, voxels)?, scanner, &mut views)?;
    filter::on_cpu(&Views::host(&views, pixels)?, scanner, &mut filtered)?;
    let filtered = Views::host(&filtered, pixels)?;
    plan.in_batches("CPU", |batch| Ok(back_project::on_cpu(&filtered, batch, scanner, &mut result)?))?;
    Ok([phantom, views, result].map(Grid::into_inner))
}

/// Saves the picture, and compares the scan with what it should have found.
fn report(plan @ Plan { side, limits, .. }: Plan, [truth, views, found]: &Scan, output: &Path) -> Result {
    let middle = side * side * (side / 2);
    save(&side_by_side(side, [&truth[middle..], views, &found[middle..]]), output)?;
    let exact: Vec<_> =
        (0..side * side).map(|pixel| line_integral(plan, [pixel % side, pixel / side])).collect();
    let (flat_found, flat_truth): (Vec<_>, Vec<_>) =
        flat_voxels(side, truth).map(|at| (found[at], truth[at])).unzip();
    let errors = [
        ("of the first projection, against exact line integrals", relative_error(views, &exact)),
        ("of the reconstruction, with its blurred edges", relative_error(found, truth)),
        ("in the middle slices, away from edges", relative_error(&flat_found, &flat_truth)),
    ];
    let mut pairs = errors.into_iter().zip(limits);
    pairs.try_for_each(|((what, error), limit)| check(&format!("Relative error {what}"), error, limit))
}

/// The voxels inside the phantom and far from an edge, near the source's plane, where Feldkamp's method is exact.
fn flat_voxels(side: usize, phantom: &[f32]) -> impl Iterator<Item = usize> {
    let is_level =
        |at: usize, step: usize| phantom[at - step] == phantom[at] && phantom[at + step] == phantom[at];
    let slices = side * side * (side / 2 - side / 32)..side * side * (side / 2 + side / 32);
    slices.filter(move |&at| {
        phantom[at] > 0.0 && [3, 3 * side, 3 * side * side].iter().all(|&step| is_level(at, step))
    })
}

/// What a pixel of the first view sees: each ellipsoid's chord, times its density.
fn line_integral(plan: Plan, place: [usize; 2]) -> f32 {
    let Scanner { source, pixel } = plan.scanner();
    let [u, v] = place.map(|index| centred(index as u32, plan.side as u32) * pixel);
    let (source, ray) = (Vec3::X * source, Vec3::new(-source, u, v));
    let chord = |part: &Ellipsoid| {
        let (start, step) = ((source - part.centre) / part.radii, ray / part.radii);
        let discriminant = start.dot(step).powi(2) - step.length_squared() * (start.length_squared() - 1.0);
        2.0 * discriminant.max(0.0).sqrt() / step.length_squared() * ray.length()
    };
    PHANTOM.iter().map(|part| chord(part) * part.density).sum()
}

/// The root mean square of the difference, over that of `expected`.
fn relative_error(found: &[f32], expected: &[f32]) -> f32 {
    let error: f64 = found.iter().zip(expected).map(|(a, b)| f64::from(a - b).powi(2)).sum();
    (error / expected.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>()).sqrt() as f32
}

fn side_by_side(side: usize, panels: [&[f32]; 3]) -> GrayImage {
    GrayImage::from_fn(3 * side as u32, side as u32, |x, y| {
        let (x, y) = (x as usize, y as usize);
        Luma([(panels[x / side][y * side + x % side] * 255.0).round() as u8])
    })
}
