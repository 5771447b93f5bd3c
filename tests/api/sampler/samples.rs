//! NVIDIA's reference outputs, through a reference and through an object.

use test_support::probe::{Fetch, Probe, at, floats};
use test_support::samples::{assert_matches, grey, path, rotation_coords, to_byte};
use test_support::{gpu, read_both};
use texref::Result;
use texref::descriptor::ShapeKind;
use texref::prelude::*;

texture! {
    Teapot<f32, D2> { coords: Normalized, filter_mode: Linear, address_mode: Wrap }
    Bucky<u8, D3> { coords: Normalized, filter_mode: Linear, address_mode: Wrap, read_mode: NormalizedFloat }
}

#[test]
#[ignore = "needs a GPU and TEXREF_SAMPLES"]
fn rotate2d() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    let ((bytes, extent), (reference, _)) =
        (grey("rotate2d/teapot512.pgm"), grey("rotate2d/ref_rotated.pgm"));
    let texels: Vec<f32> = bytes.into_iter().map(|byte| f32::from(byte) / 255.0).collect();
    let queries: Vec<_> = rotation_coords().map(|coords| at(&coords)).collect();
    let array = CudaArray::<f32, D2>::from_slice(stream, extent, &texels)?;
    let image = CudaPitched::from_slice(stream, extent, &texels)?;
    for (what, results) in [
        ("rotate2d over an array", read_both!(stream, probe, Teapot::builder().set_array(&array), &queries)),
        (
            "rotate2d over pitched memory",
            read_both!(stream, probe, Teapot::builder().set_address_2d(&image), &queries),
        ),
    ] {
        assert_matches(what, floats(results).into_iter().map(to_byte), &reference, 1);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU and TEXREF_SAMPLES"]
fn slice3d() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D3, Fetch::Plain);
    let read = |name| std::fs::read(path(name)).unwrap();
    let volume = CudaArray::<u8, D3>::from_slice(stream, [32; 3], &read("slice3d/Bucky.raw"))?;
    let reference: Vec<u8> = read("slice3d/ref_texture3D.bin").into_iter().step_by(4).collect();
    let queries: Vec<_> =
        (0..512 * 512).map(|i| at(&[(i % 512) as f32 / 512.0, (i / 512) as f32 / 512.0, 0.5])).collect();
    let results = read_both!(stream, probe, Bucky::builder().set_array(&volume), queries);
    assert_matches("slice3d", floats(results).into_iter().map(to_byte), &reference, 1);
    Ok(())
}

#[test]
#[ignore = "needs a GPU and TEXREF_SAMPLES"]
fn sobel() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    let ((bytes, [width, height]), (reference, _)) = (grey("sobel/teapot.pgm"), grey("sobel/ref_tex.pgm"));
    let array = CudaArray::<u8, D2>::from_slice(stream, [width, height], &bytes)?;
    // Every tap comes from the texture, the clamped ring around the image included.
    let row = width + 2;
    let queries: Vec<_> =
        (0..row * (height + 2)).map(|i| at(&[(i % row) as f32 - 1.0, (i / row) as f32 - 1.0])).collect();
    let taps = read_both!(stream, probe, texture!(<u8, D2>).set_array(&array), queries);
    let edges = (0..width * height).map(|i| {
        let tap = |dx: usize, dy: usize| taps[(i / width + dy) * row + i % width + dx][0];
        let column = |x| tap(x, 0) + 2 * tap(x, 1) + tap(x, 2);
        let line = |y| tap(0, y) + 2 * tap(1, y) + tap(2, y);
        (column(0).abs_diff(column(2)) + line(0).abs_diff(line(2))).min(255) as u8
    });
    assert_matches("sobel", edges, &reference, 0);
    Ok(())
}
