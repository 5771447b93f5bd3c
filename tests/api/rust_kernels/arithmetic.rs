//! The float functions and the encodings: against `f64` on the CPU, and on a GPU against the CPU.

use glam::Vec3;
use test_kernels::arithmetic::*;
use test_support::assert_same_bits;
use texref::Result;
use texref::kernel::{download, math, upload};
use texref::prelude::*;

use super::gpu;

/// Any bits, everyday sizes, halves, and the values at which functions change.
fn float() -> f32 {
    const SPECIAL: [f32; 9] =
        [0.0, -0.0, 1.0, -1.0, 0.499_999_97, 65536.0, f32::MAX, f32::INFINITY, f32::NAN];
    match fastrand::u8(..8) {
        0 | 1 => f32::from_bits(fastrand::u32(..)),
        2 => fastrand::choice(SPECIAL).unwrap(),
        3 => fastrand::i32(-2000..2000) as f32 / 2.0,
        4 => fastrand::i32(-50_000..50_000) as f32 * std::f32::consts::FRAC_PI_2,
        5 => fastrand::f32() * 200.0 - 100.0,
        _ => fastrand::f32() * 2.4 - 1.2,
    }
}

/// The distance from the exact value, in units of its last place as an `f32`.
fn error(found: f32, exact: f64) -> f64 {
    let nearest = (exact as f32).abs();
    (f64::from(found) - exact).abs() / f64::from(nearest.next_up() - nearest)
}

#[test]
fn sines_are_within_their_stated_error_at_every_size() {
    // The last is the float that is nearest to a multiple of a quarter turn.
    for x in std::iter::repeat_with(float).take(300_000).chain([7.729_179e28]) {
        let (exact, (sine, cosine)) = (f64::from(x), math::sin_cos(x));
        if x.is_finite() {
            let errors = [
                error(sine, exact.sin()),
                error(cosine, exact.cos()),
                error(math::tan(x), exact.tan()) / 2.0,
            ];
            assert!(errors.iter().all(|&error| error <= 2.0), "{x:e}: {errors:?}");
        } else {
            assert!(sine.is_nan() && cosine.is_nan());
        }
    }
    assert_eq!([0.0, -0.0].map(|x| math::sin(x).to_bits()), [0, 1 << 31]);
}

#[test]
fn the_exact_functions_equal_the_standard_ones() {
    let is_same = |a: f32, b: f32| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    for [x, y] in std::iter::repeat_with(|| [float(), float()]).take(100_000) {
        assert!(is_same(math::round(x), x.round()) && is_same(math::fract(x), x.fract()), "{x:e}");
        assert!(
            is_same(math::rem(x, y), x % y) && is_same(math::rem_euclid(x, y), x.rem_euclid(y)),
            "{x:e} {y:e}"
        );
    }
}

#[test]
fn encoding_undoes_each_read_mode() -> Result<()> {
    macro_rules! round_trips {
        ($($texel:ty: $read:ident, $encode:ident;)*) => {$({
            let texels = Vec::from_iter((<$texel>::MIN + 1..=<$texel>::MAX).chain([0]));
            let twin = texture!(<$texel, D1>).set_read_mode($read).host(&texels, [texels.len()])?;
            assert_eq!(Vec::<$texel>::from_iter((0..texels.len()).map(|x| twin.fetch([x as i32]).$encode())), texels);
        })*};
    }
    round_trips! {
        u8: NormalizedFloat, normalized;
        i8: NormalizedFloat, normalized;
        u16: NormalizedFloat, normalized;
        i16: NormalizedFloat, normalized;
        u8: Srgb, srgb;
    }
    let outside = [f32::NAN, -7.0, f32::INFINITY, 0.5];
    assert_eq!(outside.normalized::<[i8; 4]>(), [0, -127, 127, 64]);
    assert_eq!(outside.normalized::<[u16; 4]>(), [0, 0, 65535, 32768]);
    assert_eq!(outside.normalized::<Rgb10A2>().unpack(), [0, 0, 1023, 2]);
    assert_eq!(outside.srgb(), [0, 0, 255, 128]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn each_function_has_the_same_bits_on_the_gpu() -> Result<()> {
    let ((stream, kernels), count) = (gpu(), 300_000);
    let arguments = Vec::from_iter((0..count).map(|_| [float(), float(), float()]));
    let mut expected = vec![[0.0; FUNCTIONS]; count];
    let mut found = upload(&stream, &expected)?;
    functions::on_cpu(&arguments, &mut expected)?;
    kernels.functions(&stream, &upload(&stream, &arguments)?, &mut found)?;
    let found = download(&stream, &found)?;
    let first_difference = |function: usize| {
        let pairs =
            found.iter().zip(&expected).map(|(found, expected)| [found[function], expected[function]]);
        let differs = |([a, b], _): &([f32; 2], _)| a.to_bits() != b.to_bits() && !(a.is_nan() && b.is_nan());
        pairs.zip(&arguments).find(differs).map(|difference| (function, difference))
    };
    assert_eq!(Vec::from_iter((0..FUNCTIONS).filter_map(first_difference)), []);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn encodings_and_glam_have_the_same_bits_on_the_gpu() -> Result<()> {
    let ((stream, kernels), count) = (gpu(), 200_000);
    let colors = Vec::from_iter((0..count).map(|_| [(); 4].map(|()| float())));
    let mut expected = bytemuck::zeroed_vec::<Encoded>(count);
    let mut found = upload(&stream, &expected)?;
    encode::on_cpu(&colors, &mut expected)?;
    kernels.encode(&stream, &upload(&stream, &colors)?, &mut found)?;
    assert_same_bits(&download(&stream, &found)?, &expected, "encodings");

    let mut points =
        Vec::from_iter((0..count).map(|_| Vec3::from([(); 3].map(|()| fastrand::f32() * 20.0 - 10.0))));
    let mut found = upload(&stream, &points)?;
    turn::on_cpu(0.7, &mut points)?;
    kernels.turn(&stream, 0.7, &mut found)?;
    assert_same_bits(&download(&stream, &found)?, &points, "glam");
    Ok(())
}
