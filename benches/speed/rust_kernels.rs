//! The examples' kernels in Rust, against the same kernels in CUDA C++.

use example_kernels::Kernels;
use example_kernels::rotate::{Photo, Turn};
use example_kernels::tomography::{Scanner, Views};
use example_kernels::volume::{Camera, Density, Transfer};
use glam::Vec3;
use texref::launch::covering;
use texref::prelude::*;

use crate::bench::{Bench, Result, Row, noise};

surface! {
    Canvas<[u8; 4], D2>;
    Voxels<f32, D3>;
}
kernels! {
    InCpp from "benches/speed/rust_kernels.ptx" {
        fn rotate(photo: &Photo, turn: [f32; 6], canvas: &mut Canvas);
        fn render(density: &Density, transfer: &Transfer, camera: [[f32; 3]; 5], steps: i32, canvas: &mut Canvas);
        fn back_project(views: &Views, source: f32, pixel: f32, volume: &mut Voxels);
    }
}

pub fn rows(bench: &mut Bench) -> Result {
    let row =
        |work: String, time: f64| Row::new(format!("Rust kernel, {work}"), "CUDA C++").target(1.0 / time);
    let rotations = [[8, 8], [641, 479], [3840, 2160], [8192, 8192]].map(|extent @ [width, height]| {
        (row(format!("rotate {width}×{height}"), 1.05).calls(if width < 1000 { 200 } else { 16 }), extent)
    });
    let renders = [320, 1531].map(|side| (row(format!("volume {side}²"), 1.05).calls(4), side));
    let sines = row("back-projection 256³".into(), 1.3);
    let rotations_and_renders =
        rotations.iter().map(|(row, _)| row).chain(renders.iter().map(|(row, _)| row));
    if !rotations_and_renders.chain([&sines]).any(|row| bench.wants(row)) {
        return Ok(());
    }
    let context = bench.stream().context().clone();
    let kernels = (InCpp::load(&context)?, Kernels::load(&context)?);
    rotations.iter().try_for_each(|(row, extent)| rotate(bench, row, &kernels, *extent))?;
    renders.iter().try_for_each(|(row, side)| render(bench, row, &kernels, *side))?;
    back_project(bench, &sines, &kernels)
}

fn rotate(bench: &mut Bench, row: &Row, (cpp, rust): &(InCpp, Kernels), extent: [usize; 2]) -> Result {
    let (stream, turn) = (&bench.stream(), Turn::new(0.5, extent));
    let photo = CudaArray::<[u8; 4], D2>::from_slice(stream, extent, &noise(extent[0] * extent[1]))?;
    let canvas = || CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, extent);
    let (mut expected, mut found) = (canvas()?, canvas()?);
    bench.compare(
        row,
        // SAFETY: here and below, each thread writes at most its own element.
        || unsafe { cpp.rotate(stream, covering(extent), &photo, bytemuck::cast(turn), &mut expected) },
        || rust.rotate(stream, &photo, turn, &mut found),
    )?;
    bench.check(row, expected.to_vec(stream)? == found.to_vec(stream)?);
    Ok(())
}

fn render(bench: &mut Bench, row: &Row, (cpp, rust): &(InCpp, Kernels), side: usize) -> Result {
    const VOXELS: usize = 128;
    let stream = &bench.stream();
    // A ball, of which the table shows a shell.
    let voxel = |index: usize| {
        let point = Vec3::from([1, VOXELS, VOXELS * VOXELS].map(|step| (index / step % VOXELS) as f32));
        (65535.0 - (point / VOXELS as f32 - 0.5).length() * 150_000.0) as u16
    };
    let density = CudaArray::<u16, D3>::from_slice(
        stream,
        [VOXELS; 3],
        &Vec::from_iter((0..VOXELS.pow(3)).map(voxel)),
    )?;
    let table = Vec::from_iter(
        (0..256).map(|index| [1.0, 0.5, 0.2, if (40..120).contains(&index) { 0.03 } else { 0.0 }]),
    );
    let transfer = CudaArray::<[f32; 4], D1>::from_slice(stream, [256], &table)?;
    let vectors @ [corner, right, down, step, light] = [
        Vec3::ZERO,
        Vec3::X / side as f32,
        Vec3::Y / side as f32,
        Vec3::new(0.0, 0.1, 1.0) / 400.0,
        Vec3::splat(-0.003),
    ];
    let (camera, extent) = (Camera { corner, right, down, step, light, steps: 400 }, [side; 2]);
    let canvas = || CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, extent);
    let (mut expected, mut found, vectors) = (canvas()?, canvas()?, vectors.map(Into::into));
    bench.compare(
        row,
        // SAFETY: as above.
        || unsafe { cpp.render(stream, covering(extent), &density, &transfer, vectors, 400, &mut expected) },
        || rust.render(stream, &density, &transfer, camera, &mut found),
    )?;
    // C++ fuses other operations, which can move a sample by a step of the hardware's weights.
    let (expected, found) =
        (expected.to_vec(stream)?.into_flattened(), found.to_vec(stream)?.into_flattened());
    let is_near = expected.iter().zip(&found).all(|(a, b)| a.abs_diff(*b) <= 2);
    bench.check(row, is_near && found.iter().any(|byte| (1..255).contains(byte)));
    Ok(())
}

fn back_project(bench: &mut Bench, row: &Row, (cpp, rust): &(InCpp, Kernels)) -> Result {
    let (stream, extent, scanner @ Scanner { source, pixel }) =
        (&bench.stream(), [256; 3], Scanner { source: 4.0, pixel: 2.1 / 256.0 });
    let ramp = Vec::from_iter((0..256 * 256 * 30).map(|index| (index % 256) as f32 / 256.0));
    let views = CudaArray::<f32, D2Layered>::from_slice(stream, [256, 256, 30], &ramp)?;
    let volume = || CudaArray::<f32, D3, LoadStore>::zeros(stream, extent);
    let (mut expected, mut found) = (volume()?, volume()?);
    bench.compare(
        row,
        // SAFETY: as above.
        || unsafe { cpp.back_project(stream, covering(extent), &views, source, pixel, &mut expected) },
        || rust.back_project(stream, &views, [0, 30], scanner, &mut found),
    )?;
    // Both have added to their volume as often.
    let (expected, found) = (expected.to_vec(stream)?, found.to_vec(stream)?);
    let largest = expected.iter().copied().fold(0.0, f32::max);
    bench
        .check(row, largest > 0.0 && expected.iter().zip(found).all(|(a, b)| (a - b).abs() < largest * 1e-3));
    Ok(())
}
