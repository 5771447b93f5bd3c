//! Maps, layouts and encodings on the CPU, against values that can be worked out by hand.

use texref::Result;
use texref::kernel::{Encode, Grid};
use texref::prelude::*;
use texref::resample::*;
use texref::video::*;

use super::{Grey, Photo, Scan, floats, largest_difference};

const ROW: [f32; 4] = [0.0, 0.25, 0.5, 1.0];

fn grey<M: HostMap<[usize; 2]>>(resampler: Resampler<Grey, M>, extent: [usize; 2]) -> Result<Vec<f32>> {
    let mut found = Grid::zeros(extent);
    resampler.on_cpu(&Grey::host(&ROW, [4, 1])?, &mut found)?;
    Ok(found.into_inner())
}

#[test]
fn a_resize_stretches_crops_or_letterboxes() -> Result<()> {
    assert_eq!(grey(Grey::resample(Resize::Stretch), [4, 2])?, [ROW, ROW].concat());
    assert_eq!(grey(Grey::resample(Resize::Crop), [2, 1])?, [0.25, 0.5]);
    assert_eq!(
        grey(Grey::resample(Resize::Letterbox([9.0; 4])), [4, 4])?,
        [[9.0; 4], ROW, [9.0; 4], [9.0; 4]].concat()
    );
    let nearest = Grey::resample(Resize::Letterbox([9.0; 4])).filter(Nearest);
    assert_eq!(grey(nearest, [7, 1])?, [9.0, 0.0, 0.25, 0.5, 1.0, 9.0, 9.0]);
    assert_eq!(grey(Grey::resample(Resize::Stretch).antialias(false), [2, 1])?, [0.125, 0.75]);
    assert_eq!(grey(Grey::resample(Resize::Stretch).rectangle([2, 0], [2, 1]), [2, 1])?, [0.5, 1.0]);
    Ok(())
}

#[test]
fn shrinking_averages_stripes_that_sampling_would_hit_or_miss() -> Result<()> {
    let stripes = Vec::from_iter((0..9 * 9 * 9).map(|index| f32::from(index / 81 % 3 == 1)));
    let (twin, mut found) = (Scan::host(&stripes, [9; 3])?, Grid::<Vec<f32>, 3>::zeros([3; 3]));
    for filter in [ExactLinear, HardwareLinear] {
        Scan::resample(Resize::Stretch).filter(filter).on_cpu(&twin, &mut found)?;
        assert!((found[13] - 1.0 / 3.0).abs() < 1e-6, "{found:?}");
    }
    Scan::resample(Resize::Stretch).antialias(false).on_cpu(&twin, &mut found)?;
    assert_eq!(*found, [1.0; 27]);
    Ok(())
}

#[test]
fn a_resize_spreads_a_nan_only_to_the_pixels_that_give_it_weight() -> Result<()> {
    let mut line = [1.0; 24];
    line[7] = f32::NAN;
    for (length, expected) in [(6, &[1, 2][..]), (24, &[7])] {
        for (source, target) in [([1, 24], [1, length]), ([24, 1], [length, 1])] {
            let mut found = Grid::<Vec<f32>, 2>::zeros(target);
            Grey::resample(Resize::Stretch).on_cpu(&Grey::host(&line, source)?, &mut found)?;
            assert_eq!(
                Vec::from_iter((0..length).filter(|&index| found[index].is_nan())),
                expected,
                "{target:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_letterbox_shows_a_source_of_one_row_wherever_it_lands() -> Result<()> {
    let twin = Grey::host(&[1.0; 40], [40, 1])?;
    for height in 1..20 {
        let mut found = Grid::<Vec<f32>, 2>::zeros([1, height]);
        Grey::resample(Resize::Letterbox([-1.0; 4])).on_cpu(&twin, &mut found)?;
        let expected = Vec::from_iter((0..height).map(|y| if y == (height - 1) / 2 { 1.0 } else { -1.0 }));
        assert!(largest_difference(&found, &expected) < 1e-6, "{found:?}");
    }
    Ok(())
}

#[test]
fn a_resize_does_not_blend_the_border_in() -> Result<()> {
    texture! { Bordered<f32, D2> { address_mode: UnnormalizedBorder, filter_mode: Linear } }
    for antialias in [true, false] {
        let mut found = Grid::<Vec<f32>, 2>::zeros([5, 3]);
        Bordered::resample(Resize::Stretch)
            .antialias(antialias)
            .on_cpu(&Bordered::host(&[1.0], [1, 1])?, &mut found)?;
        assert!(found.iter().all(|value| (value - 1.0).abs() < 1e-6), "{found:?}");
    }
    Ok(())
}

#[test]
fn a_rotation_is_anticlockwise_and_maps_compose_in_order() -> Result<()> {
    let upright = Affine::rotation(std::f64::consts::FRAC_PI_2, [0.0; 2])
        .then(Affine::new([[1.0, 0.0, 0.0], [0.0, 1.0, 4.0]]));
    assert_eq!(grey(Grey::resample(upright), [1, 4])?, [1.0, 0.5, 0.25, 0.0]);
    Ok(())
}

#[test]
fn a_fields_ends_lie_on_the_targets_first_and_last_pixels() -> Result<()> {
    let field = texture!(<[f32; 2], D2>).host(&[[2.0, 0.0], [-2.0, 0.0]], [2, 1])?;
    assert_eq!(grey(Grey::resample(Displace(&field)), [5, 1])?, [0.5; 5]);
    let halves = [[0.5, 0.0].halves()];
    let field = texture!(<[f16; 2], D2>).host(&halves, [1, 1])?;
    assert_eq!(
        grey(Grey::resample(Displace(&field)).positions(Positions::Signed), [4, 1])?,
        [0.25, 0.5, 1.0, 1.0]
    );
    Ok(())
}

#[test]
fn a_field_is_interpolated_with_float_weights() -> Result<()> {
    let field = texture!(<[f32; 2], D2>).host(&[[0.0; 2], [-500.0, 0.0]], [2, 1])?;
    let (ramp, mut found) =
        (Vec::from_iter((0..1001).map(|x| x as f32)), Grid::<Vec<f32>, 2>::zeros([1001, 1]));
    Grey::resample(Displace(&field))
        .filter(ExactLinear)
        .on_cpu(&Grey::host(&ramp, [1001, 1])?, &mut found)?;
    assert!(found.iter().zip(&ramp).all(|(found, x)| (found - x / 2.0).abs() < 1e-3));
    Ok(())
}

#[test]
fn the_nearest_texel_does_not_depend_on_the_declared_coordinates() -> Result<()> {
    texture! { Mask<f32, D2> { coords: Normalized } }
    let (ramp, mut found) =
        (Vec::from_iter((0..640).map(|x| x as f32)), Grid::<Vec<f32>, 2>::zeros([320, 1]));
    Mask::resample(Resize::Stretch).filter(Nearest).on_cpu(&Mask::host(&ramp, [640, 1])?, &mut found)?;
    assert!(found.iter().eq(ramp[1..].iter().step_by(2)));
    Ok(())
}

#[test]
fn a_format_with_fewer_channels_takes_none_from_its_neighbour_in_a_batch() -> Result<()> {
    texture! { Any<Dyn<[f32; 4]>, D2>; }
    let batch = [
        Any::host_bytes(Format::of::<[f32; 4]>(), &[1; 16], [1, 1])?,
        Any::host_bytes(Format::of::<f32>(), &[0; 4], [1, 1])?,
    ];
    for filter in [Nearest, ExactLinear] {
        let mut found = Grid::<Vec<[f32; 4]>, 3>::zeros([1, 1, 2]);
        Any::resample(Resize::Stretch).filter(filter).on_cpu(&batch, &mut found)?;
        assert_eq!(found[1], [0.0, 0.0, 0.0, 1.0]);
    }
    Ok(())
}

#[test]
fn an_infinity_leaves_the_other_axis_alone() -> Result<()> {
    assert_eq!(grey(Grey::resample(Remap(&[[2.5, f32::INFINITY]])), [1, 1])?, [0.5]);
    Ok(())
}

#[test]
fn a_position_that_is_no_number_lies_before_the_first_texel() -> Result<()> {
    texture! { Bordered<f32, D2> { address_mode: UnnormalizedBorder, border_color: 7.0 } }
    let (map, mut found) =
        ([[f32::NAN, 0.5], [1.5, f32::INFINITY], [-1e30, 1e30]], Grid::<Vec<f32>, 2>::zeros([3, 1]));
    for filter in [Nearest, HardwareLinear, ExactLinear, CatmullRom] {
        Bordered::resample(Remap(&map)).filter(filter).on_cpu(&Bordered::host(&ROW, [4, 1])?, &mut found)?;
        assert_eq!(*found, [7.0; 3], "{filter:?}");
    }
    assert_eq!(grey(Grey::resample(Remap(&map[..1])), [1, 1])?, [0.0]);
    Ok(())
}

#[test]
fn channels_are_scaled_rounded_and_laid_out() -> Result<()> {
    let (first, second) = ([[0, 51, 102, 255], [255, 204, 153, 0]], [[255; 4]; 2]);
    let batch = [Photo::host(&first, [2, 1])?, Photo::host(&second, [2, 1])?];
    let same = || Photo::resample(Affine::IDENTITY);

    let mut words = Grid::<Vec<[u16; 3]>, 2>::zeros([2, 1]);
    same().scale([2.0, 1.0], [0.0, -0.6]).on_cpu(&batch[0], &mut words)?;
    assert_eq!(*words, [[0, 0, 26214], [65535, 13107, 39321]]);

    let mut planes = Grid::<Vec<f16>, 4>::zeros([2, 1, 3, 2]);
    same().normalize([0.2; 3], [0.1, 0.2, 0.4]).planar().on_cpu(&batch, &mut planes)?;
    let rounded = Vec::from_iter(planes.iter().map(|half| (half.to_f32() * 100.0).round() / 100.0));
    assert_eq!(rounded, [-2.0, 8.0, 0.0, 3.0, 0.5, 1.0, 8.0, 8.0, 4.0, 4.0, 2.0, 2.0]);
    Ok(())
}

#[test]
fn srgb_is_blended_as_light_and_stored_as_it_was() -> Result<()> {
    texture! {
        Colors<[u8; 4], D2> { filter_mode: Linear, read_mode: Srgb }
        Any<Dyn<[f32; 4]>, D2>;
    }
    let (pixels, mut bytes) = ([[0, 0, 77, 0], [255, 255, 77, 255]], Grid::<Vec<[u8; 4]>, 2>::zeros([1, 1]));
    let twin = Colors::host(&pixels, [2, 1])?;
    Colors::resample(Resize::Stretch).on_cpu(&twin, &mut bytes)?;
    assert_eq!(*bytes, [[188, 188, 77, 128]]);
    Colors::resample(Resize::Stretch).srgb(false).on_cpu(&twin, &mut bytes)?;
    assert_eq!(*bytes, [[128, 128, 19, 128]]);

    let grey = Any::host_bytes(Format::of::<u8>().srgb().unwrap(), &[0, 255], [2, 1])?;
    Any::resample(Resize::Stretch).on_cpu(&grey, &mut bytes)?;
    assert_eq!(*bytes, [[188, 0, 0, 255]]);
    Ok(())
}

#[test]
fn a_frame_gives_its_rgb_and_an_alpha_of_one() -> Result<()> {
    let space =
        ColorSpace { matrix: ColorMatrix::Bt601, range: ColorRange::Limited, siting: ChromaSiting::Left };
    let packed = Vec::from_iter(floats(5 * 3 + 2 * 3 * 2).into_iter().map(Encode::normalized::<u8>));
    let (frame, mut found) =
        (HostFrame::<Nv12>::new(&packed, [5, 3], space)?, Grid::<Vec<[f32; 4]>, 2>::zeros([5, 3]));
    for filter in [Nearest, HardwareLinear, ExactLinear] {
        Nv12::resample(Resize::Stretch).filter(filter).on_cpu(&frame, &mut found)?;
        for (index, &[red, green, blue, alpha]) in found.iter().enumerate() {
            assert_eq!(
                ([red, green, blue], alpha),
                (frame.rgb([index % 5, index / 5].map(|at| at as f32 + 0.5)), 1.0)
            );
        }
    }
    Ok(())
}
