//! The CPU against what `references.py` recorded of SciPy, PyTorch, OpenCV and Pillow. The samples are noise from 0 to
//! 1, which is the worst case for the hardware's weights. docs/resampling.md states these bounds.

use texref::Result;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

use super::{Photo, largest_difference};

const EXACT: f32 = 1e-5;
/// For each blended axis.
const HARDWARE: f32 = 1.0 / 256.0;

fn record(wanted: &str) -> Vec<f32> {
    let mut rest = &include_bytes!("references.bin")[..];
    loop {
        let (line, floats) = rest.split_at(rest.iter().position(|&byte| byte == b'\n').expect(wanted) + 1);
        let (name, count) = str::from_utf8(line).unwrap().trim_end().rsplit_once(' ').unwrap();
        let values;
        (values, rest) = floats.split_at(4 * count.parse::<usize>().unwrap());
        if name == wanted {
            return bytemuck::pod_collect_to_vec(values);
        }
    }
}

#[track_caller]
fn assert_within(found: &[f32], name: &str, bound: f32) {
    let difference = largest_difference(found, &record(name));
    assert!(difference <= bound, "{name} differs by {difference}, which is over {bound}");
}

macro_rules! of_shape {
    ($module:ident: $shape:ident, $rank:literal, $source:expr, $target:expr, $affine:path) => {
        mod $module {
            use super::*;

            texture! {
                Clamped<f32, $shape>;
                Mirrored<f32, $shape> { coords: Normalized, address_mode: Mirror }
                Wrapped<f32, $shape> { coords: Normalized, address_mode: Wrap }
                Bordered<f32, $shape> { address_mode: UnnormalizedBorder, border_color: 0.25 }
                Zeros<f32, $shape> { address_mode: UnnormalizedBorder }
            }
            const NAME: &str = stringify!($module);

            /// Runs each filter of that order, and compares it with the record.
            fn check<D, M>(map: impl Fn() -> M, positions: Positions, order: usize, name: &str) -> Result<()>
            where
                D: Texture<Texel = f32, Shape = $shape, Read = Element, Mipmaps = texref::markers::NoMipmaps>,
                M: HostMap<[usize; $rank]> + MapOf<[usize; $rank]>,
            {
                let (samples, mut found) = (record(NAME), Grid::zeros($target));
                let (twin, resampler) =
                    (D::host(&samples, $source)?, || D::resample(map()).positions(positions));
                let hardware = HARDWARE * $rank as f32;
                let filters: &[_] = match order {
                    0 => &[(Nearest, 0.0)],
                    1 => &[(ExactLinear, EXACT), (HardwareLinear, hardware)],
                    _ => &[],
                };
                for &(filter, bound) in filters {
                    resampler().filter(filter).on_cpu(&twin, &mut found)?;
                    assert_within(&found, &format!("{NAME} {name}"), bound);
                }
                // The coefficients of noise span several times its range.
                for (filter, bound) in
                    [(ExactCubic, 2.0 * EXACT), (Cubic, 4.0 * hardware)].into_iter().filter(|_| order == 3)
                {
                    resampler().filter(filter).on_cpu(&D::prefilter_on_cpu(&twin)?, &mut found)?;
                    assert_within(&found, &format!("{NAME} {name}"), bound);
                }
                Ok(())
            }

            #[test]
            fn it_is_scipys_map_coordinates() -> Result<()> {
                let indices: Vec<[f32; $rank]> =
                    bytemuck::pod_collect_to_vec(&record(&format!("{NAME} indices")));
                let (map, positions) = (|| Remap(&indices), Positions::Indices);
                for order in [0, 1, 3] {
                    check::<Mirrored, _>(map, positions, order, &format!("scipy {order} reflect"))?;
                    check::<Wrapped, _>(map, positions, order, &format!("scipy {order} grid-wrap"))?;
                }
                for order in [0, 1] {
                    check::<Clamped, _>(map, positions, order, &format!("scipy {order} nearest"))?;
                    check::<Bordered, _>(map, positions, order, &format!("scipy {order} grid-constant"))?;
                }
                Ok(())
            }

            #[test]
            fn it_is_pytorchs_grid_sample() -> Result<()> {
                let grid: Vec<[f32; $rank]> = bytemuck::pod_collect_to_vec(&record(&format!("{NAME} grid")));
                let theta = Vec::from_iter(record(&format!("{NAME} theta")).into_iter().map(f64::from));
                let affine = $affine(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&theta))).inverse();
                for (order, blend) in ["nearest", "bilinear"].into_iter().enumerate() {
                    check::<Zeros, _>(
                        || Remap(&grid),
                        Positions::Signed,
                        order,
                        &format!("torch {blend} zeros"),
                    )?;
                    check::<Clamped, _>(
                        || affine,
                        Positions::Signed,
                        order,
                        &format!("torch {blend} border"),
                    )?;
                    check::<Mirrored, _>(
                        || affine,
                        Positions::Signed,
                        order,
                        &format!("torch {blend} reflection"),
                    )?;
                }
                Ok(())
            }
        }
    };
}
of_shape!(image: D2, 2, [23, 17], [29, 19], Affine::new);
of_shape!(volume: D3, 3, [9, 7, 6], [8, 9, 5], Affine::of_volume);

#[test]
fn it_is_opencvs_warps() -> Result<()> {
    texture! {
        Replicated<f32, D2>;
        Constant<f32, D2> { address_mode: UnnormalizedBorder }
    }
    let (samples, mut found) = (record("opencv"), Grid::zeros([29, 19]));
    let matrix = Vec::from_iter(record("opencv matrix").into_iter().map(f64::from));
    let rows @ [x, y, _]: [[f64; 3]; 3] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&matrix));
    macro_rules! check {
        ($($declaration:ident, $map:expr, $name:literal;)*) => {$(
            let resampler = $declaration::resample($map).positions(Positions::Indices).filter(ExactLinear);
            resampler.on_cpu(&$declaration::host(&samples, [23, 17])?, &mut found)?;
            assert_within(&found, $name, EXACT);
        )*};
    }
    check! {
        Constant, Affine::new([x, y]), "opencv affine constant";
        Replicated, Affine::new([x, y]), "opencv affine replicate";
        Constant, Perspective::new(rows), "opencv perspective constant";
        Replicated, Perspective::new(rows), "opencv perspective replicate";
    }
    Ok(())
}

#[test]
fn it_is_pillows_resize() -> Result<()> {
    let pixels =
        Vec::from_iter(record("pillow").chunks(3).map(|rgb| [rgb[0] as u8, rgb[1] as u8, rgb[2] as u8, 255]));
    let photo = Photo::host(&pixels, [61, 47])?;
    let check = |resampler: Resampler<Photo, Resize>, extent, name: &str| {
        let mut found = Grid::<Vec<[u8; 3]>, 2>::zeros(extent);
        resampler.on_cpu(&photo, &mut found)?;
        assert_within(&Vec::from_iter(found.as_flattened().iter().map(|&byte| f32::from(byte))), name, 1.0);
        Result::<()>::Ok(())
    };
    for extent @ [width, height] in [[1, 1], [7, 5], [30, 23], [60, 46], [13, 70], [80, 53]] {
        check(Photo::resample(Resize::Stretch), extent, &format!("pillow {width} {height}"))?;
    }
    check(Photo::resample(Resize::Stretch).rectangle([5, 0], [50, 31]), [9, 8], "pillow box")?;

    let mut planes = Grid::<Vec<f32>, 3>::zeros([13, 70, 3]);
    Photo::resample(Resize::Stretch).filter(CatmullRom).planar().on_cpu(&photo, &mut planes)?;
    assert_within(&planes[..13 * 70], "pillow bicubic", EXACT);
    Ok(())
}
