//! NVIDIA's reference images, on the CPU.

use test_support::samples::{assert_matches, grey, path, rotation_coords, to_byte};
use texref::prelude::*;

texture! {
    Rotated<f32, D2> { coords: Normalized, address_mode: Wrap, filter_mode: Linear }
    Sliced<u8, D3> { coords: Normalized, address_mode: Wrap, filter_mode: Linear, read_mode: NormalizedFloat }
    Edges<u8, D2>;
    Nearest<u8, D2> { read_mode: NormalizedFloat }
    Blended<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}

fn pixels([width, height]: [usize; 2]) -> impl Iterator<Item = [i32; 2]> {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| [x, y]))
}

#[test]
#[ignore = "needs TEXREF_SAMPLES"]
fn rotate2d() -> texref::Result<()> {
    let (bytes, extent) = grey("rotate2d/teapot512.pgm");
    let texels: Vec<_> = bytes.into_iter().map(|byte| f32::from(byte) / 255.0).collect();
    let points: Vec<_> = rotation_coords().collect();
    let mut values = vec![0.0; points.len()];
    Rotated::host(&texels, extent)?.sample_into(&points, &mut values)?;
    assert_matches("rotate2d", values.into_iter().map(to_byte), &grey("rotate2d/ref_rotated.pgm").0, 1);
    Ok(())
}

#[test]
#[ignore = "needs TEXREF_SAMPLES"]
fn slice3d() -> texref::Result<()> {
    let [texels, reference] =
        ["slice3d/Bucky.raw", "slice3d/ref_texture3D.bin"].map(|name| std::fs::read(path(name)).unwrap());
    let reference =
        reference.as_chunks().0.iter().map(|&word| u8::try_from(u32::from_le_bytes(word)).unwrap());
    let volume = Sliced::host(&texels, [32; 3])?;
    let found =
        pixels([512; 2]).map(|[x, y]| to_byte(volume.sample([x as f32 / 512.0, y as f32 / 512.0, 0.5])));
    assert_matches("slice3d", found, &reference.collect::<Vec<_>>(), 1);
    Ok(())
}

#[test]
#[ignore = "needs TEXREF_SAMPLES"]
fn sobel() -> texref::Result<()> {
    let (texels, extent) = grey("sobel/teapot.pgm");
    let image = Edges::host(&texels, extent)?;
    let around =
        |[x, y]: [i32; 2]| pixels([3, 3]).map(move |[dx, dy]| [x + dx - 1, y + dy - 1].map(|n| n as f32));
    let points: Vec<_> = pixels(extent).flat_map(around).collect();
    let mut values = vec![0; points.len()];
    image.sample_into(&points, &mut values)?;
    let found = values.as_chunks::<9>().0.iter().map(|window| {
        let [a, b, c, d, _, f, g, h, i] = window.map(i32::from);
        ((c + 2 * f + i - a - 2 * d - g).abs() + (a + 2 * b + c - g - 2 * h - i).abs()).min(255) as u8
    });
    assert_matches("sobel", found, &grey("sobel/ref_tex.pgm").0, 0);
    Ok(())
}

#[test]
#[ignore = "needs TEXREF_SAMPLES"]
fn bicubic() -> texref::Result<()> {
    let (texels, extent) = grey("bicubic/teapot512.pgm");
    let (nearest, blended) = (Nearest::host(&texels, extent)?, Blended::host(&texels, extent)?);
    let check = |name, tolerance, filter: &dyn Fn([f32; 2]) -> f32| {
        let (reference, extent) = grey(&format!("bicubic/{name}.ppm"));
        let found =
            pixels(extent).map(|[x, y]| to_byte(filter([x as f32 / 8.0 + 214.625, y as f32 / 8.0 + 123.0])));
        assert_matches(name, found, &reference, tolerance);
    };
    check("0_nearest", 0, &|at| nearest.sample(at));
    check("1_bilinear", 1, &|at| blended.sample(at));
    check("2_bicubic", 1, &|at| nearest.sample_cubic(at));
    check("3_fastbicubic", 1, &|at| blended.sample_cubic(at));
    check("4_catmull-rom", 1, &|at| nearest.sample_catmull_rom(at));
    Ok(())
}
