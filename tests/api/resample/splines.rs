//! The prefilter, and gradients.

use texref::Result;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

use super::{Grey, Scan, floats, largest_difference};

const SAME: Affine<3> = Affine::IDENTITY;

/// Off a texel's centre by however little, `Cubic` has the hardware's rounded weights.
fn nudge() -> Affine<3> {
    Affine::of_volume([[1.0, 0.0, 0.0, 1e-5], [0.0, 1.0, 0.0, 1e-5], [0.0, 0.0, 1.0, 1e-5]])
}

/// Noise is the worst case, as its coefficients span several times its range.
#[test]
fn a_cubic_identity_warp_returns_noise() -> Result<()> {
    texture! {
        Mixed<f32, D3> { coords: Normalized, address_mode: (Wrap, Border, Mirror), border_color: 0.7 }
        Bytes<u8, D3> { address_mode: UnnormalizedBorder, border_color: 0.3, read_mode: NormalizedFloat }
    }
    for extent in [[1, 1, 1], [2, 3, 1], [70, 17, 5], [5, 66, 33]] {
        let (samples, mut found) = (floats(extent.iter().product()), Grid::zeros(extent));
        let bytes = Vec::from_iter(samples.iter().map(|&sample| sample.normalized::<u8>()));
        let read = Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte) / 255.0));
        macro_rules! check {
            ($($declaration:ident, $texels:ident, $expected:ident;)*) => {$(
                let coefficients = $declaration::prefilter_on_cpu(&$declaration::host(&$texels, extent)?)?;
                for (map, filter, bound) in [(SAME, ExactCubic, 1e-5), (SAME, Cubic, 1e-5), (nudge(), Cubic, 2e-2)] {
                    $declaration::resample(map).filter(filter).on_cpu(&coefficients, &mut found)?;
                    let difference = largest_difference(&found, &$expected);
                    assert!(difference <= bound, "{} {extent:?} {filter:?}: {difference}", stringify!($declaration));
                }
            )*};
        }
        check! {
            Scan, samples, samples;
            Mixed, samples, samples;
            Bytes, bytes, read;
        }
    }
    Ok(())
}

/// A skull around tissue with 1% of noise, whose edges are one voxel wide.
#[test]
fn a_cubic_identity_warp_returns_a_scan() -> Result<()> {
    let (extent @ [width, height, _], mut samples) = ([47, 41, 37], floats(47 * 41 * 37));
    for (index, sample) in samples.iter_mut().enumerate() {
        let place = [index % width, index / width % height, index / width / height].map(|n| n as f32 - 18.3);
        let radius = place.iter().map(|x| x * x).sum::<f32>().sqrt();
        let inside = |edge: f32| (edge - radius).clamp(0.0, 1.0);
        *sample = 0.01 * *sample + 0.99 * inside(16.0) - 0.6 * inside(12.0);
    }
    let (coefficients, mut found) =
        (Scan::prefilter_on_cpu(&Scan::host(&samples, extent)?)?, Grid::zeros(extent));
    for (map, filter, bound) in [(SAME, ExactCubic, 1e-5), (SAME, Cubic, 1e-5), (nudge(), Cubic, 4e-3)] {
        Scan::resample(map).filter(filter).on_cpu(&coefficients, &mut found)?;
        let difference = largest_difference(&found, &samples);
        assert!(difference <= bound, "{filter:?}: {difference}");
    }
    Ok(())
}

#[test]
fn a_clamped_spline_extends_its_outer_samples() -> Result<()> {
    let coefficients = Grey::prefilter_on_cpu(&Grey::host(&[1.0, 0.0, 0.0, 0.5], [4, 1])?)?;
    let (outside, mut found) =
        ([[-3.0, -2.0], [0.2, 0.5], [3.9, 7.0]], Grid::<Vec<[f32; 3]>, 2>::zeros([3, 1]));
    Grey::resample(Remap(&outside)).filter(ExactCubic).with_gradient().on_cpu(&coefficients, &mut found)?;
    let expected = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.0, 0.0];
    assert!(largest_difference(found.as_flattened(), &expected) < 1e-6, "{found:?}");
    Ok(())
}

#[test]
fn each_channel_and_layer_is_prefiltered_by_itself() -> Result<()> {
    texture! { Pairs<[f32; 2], D2Layered>; }
    let (samples, mut found) = (floats(2 * 19 * 18 * 3), Grid::<Vec<[f32; 2]>, 3>::zeros([19, 18, 3]));
    let coefficients = Pairs::prefilter_on_cpu(&Pairs::host(bytemuck::cast_slice(&samples), [19, 18, 3])?)?;
    Pairs::resample(Affine::IDENTITY).filter(ExactCubic).on_cpu(&coefficients, &mut found)?;
    assert!(largest_difference(found.as_flattened(), &samples) <= 1e-5);

    let last_red = Vec::from_iter(samples[2 * 19 * 18 * 2..].iter().step_by(2).copied());
    let alone = Grey::prefilter_on_cpu(&Grey::host(&last_red, [19, 18])?)?.to_vec();
    assert_eq!(Vec::from_iter(coefficients.to_vec()[19 * 18 * 2..].iter().map(|pair| pair[0])), alone);
    Ok(())
}

/// The gradient is compared with differences of the exact filter's own values.
#[test]
fn a_gradient_is_the_slope_of_its_filter() -> Result<()> {
    const STEP: f32 = 1.0 / 64.0;
    let (samples, extent) = (floats(9 * 8 * 7), [200, 1, 1]);
    let twin = Scan::host(&samples, [9, 8, 7])?;
    let coefficients = Scan::prefilter_on_cpu(&twin)?;
    // Each step stays between two texel centres, where a linear filter has one slope.
    let place = |length: u32| fastrand::u32(1..length - 2) as f32 + 0.55 + 0.9 * fastrand::f32();
    let points = Vec::from_iter((0..200).map(|_| [9, 8, 7].map(place)));
    macro_rules! check {
        ($($source:ident: $exact:ident, $filter:ident, $bound:literal;)*) => {$(
            let at = |axis: usize, step: f32| {
                let moved = |&point: &[f32; 3]| std::array::from_fn(|a| point[a] + if a == axis { step } else { 0.0 });
                let (points, mut values) = (Vec::<[f32; 3]>::from_iter(points.iter().map(moved)), Grid::<Vec<f32>, 3>::zeros(extent));
                Scan::resample(Remap(&points)).filter($exact).on_cpu(&$source, &mut values).map(|()| values.into_inner())
            };
            let mut expected = at(0, 0.0)?;
            for axis in 0..3 {
                expected.extend(at(axis, STEP)?.iter().zip(at(axis, -STEP)?).map(|(a, b)| (a - b) / (2.0 * STEP)));
            }
            let mut planes = Grid::<Vec<f32>, 4>::zeros([200, 1, 1, 4]);
            Scan::resample(Remap(&points)).filter($filter).with_gradient().planar().on_cpu(&$source, &mut planes)?;
            let difference = largest_difference(&planes, &expected);
            assert!(difference <= $bound, "{:?}: {difference}", $filter);
        )*};
    }
    check! {
        twin: ExactLinear, ExactLinear, 1e-4;
        twin: ExactLinear, HardwareLinear, 3e-2;
        twin: CatmullRom, CatmullRom, 1e-3;
        coefficients: ExactCubic, ExactCubic, 1e-3;
        coefficients: ExactCubic, Cubic, 1e-1;
    }
    Ok(())
}

#[test]
fn a_twins_gradient_is_for_each_unit_of_its_coordinates() -> Result<()> {
    let ramp = Vec::from_iter((0..8 * 4).map(|index| [(index % 8) as f32 * 3.0 - (index / 8) as f32, 1.0]));
    let twin = texture!(<[f32; 2], D2>).set_coords(Normalized).set_filter_mode(Linear).host(&ramp, [8, 4])?;
    let place = [3.75 / 8.0, 2.0 / 4.0];
    let (exact, hardware, cubic) = (
        twin.sample_exact_with_gradient(place),
        twin.sample_with_gradient(place),
        twin.sample_cubic_with_gradient(place),
    );
    assert_eq!([exact, hardware], [([8.25, 1.0], [[24.0, 0.0], [-4.0, 0.0]]); 2]);
    assert!(largest_difference(cubic.1.as_flattened(), exact.1.as_flattened()) < 0.2, "{cubic:?}");
    Ok(())
}
