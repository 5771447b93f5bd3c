//! A border colour reads back as it was given, to the format's precision, or is refused.

use texref::prelude::*;
use texref::{Error, Result};

/// Zeros, the ends of each format's range with their neighbours, and values far outside.
fn colors() -> impl Iterator<Item = f32> {
    let ends = [0.0, 1.0, 65504.0_f32].into_iter().flat_map(|end| [end.next_down(), end, end.next_up()]);
    let just_past = [1e-5, 1e-3, 1e-2].into_iter().flat_map(|excess| [excess, 1.0 + excess]);
    let least_codes = [128.0 / 127.0, 32768.0 / 32767.0];
    let others = [0.2, 255.0, 1000.0, 65519.0, 65520.0, f32::MAX, f32::INFINITY, f32::NAN];
    ends.chain(just_past).chain(least_codes).chain(others).flat_map(|color| [color, -color])
}

/// Tries each colour in each channel. `error` bounds the rounding of a colour that the format `holds`.
fn check<const N: usize>(
    read: impl Fn([f32; N]) -> Result<[f32; N]>,
    holds: impl Fn(f32) -> bool,
    error: impl Fn(f32) -> f32,
) {
    for (color, channel) in colors().flat_map(|color| (0..N).map(move |channel| (color, channel))) {
        match read(std::array::from_fn(|index| if index == channel { color } else { 0.0 })) {
            Ok(found) => {
                let found = found[channel];
                let is_near = found == color || (found - color).abs() <= error(color);
                assert!(is_near || found.is_nan() && color.is_nan(), "{color} reads as {found}");
                assert!(holds(color), "{color} is accepted");
            }
            Err(Error::BorderOutOfRange { channel: refused, value, .. }) => {
                assert!(!holds(color), "{color} is refused");
                assert_eq!((refused, value.to_bits()), (channel, color.to_bits()));
            }
            Err(other) => panic!("{other}"),
        }
    }
}

macro_rules! check_channel_counts {
    ($scalar:ty, $read:expr, $holds:expr, $error:expr) => {
        check(|[color]| check_channel_counts!(@read $scalar, $read, color).map(|found| [found]), $holds, $error);
        check(|color: [f32; 2]| check_channel_counts!(@read [$scalar; 2], $read, color), $holds, $error);
        check(|color: [f32; 4]| check_channel_counts!(@read [$scalar; 4], $read, color), $holds, $error);
    };
    (@read $texel:ty, $read:expr, $color:expr) => {
        texture!(<$texel, D1>)
            .set_address_mode(UnnormalizedBorder)
            .set_read_mode($read)
            .set_border_color($color)
            .host(&[<$texel>::default()], [1])
            .map(|twin| twin.fetch([-1]))
    };
}

#[test]
fn scaled_integers_hold_the_range_that_they_read_as() {
    macro_rules! scaled {
        ($($scalar:ty: $read:expr),*) => {$(
            let (min, max) = (f32::from(<$scalar>::MIN), f32::from(<$scalar>::MAX));
            let rounds_to_a_texel = |color: f32| (min..=max).contains(&(color * max).round());
            // The least signed texel reads as the next one does.
            check_channel_counts!($scalar, $read, rounds_to_a_texel, |color| if color < -1.0 { 1.5 } else { 1.0 } / max);
        )*};
    }
    scaled!(u8: NormalizedFloat, u8: Srgb, i8: NormalizedFloat, u16: AsFloat, i16: NormalizedFloat);
}

#[test]
fn floats_hold_all_but_what_overflows() {
    let fits_a_half = |color: f32| f16::from_f32(color).is_finite() || !color.is_finite();
    check_channel_counts!(f16, Element, fits_a_half, |color| color.abs() / 1024.0 + 1e-7);
    check_channel_counts!(f32, AsFloat, |_| true, |_| 0.0);
}

#[test]
fn integers_hold_every_value_of_their_type() -> Result<()> {
    macro_rules! ends {
        ($($scalar:ty),*) => {$(
            let ends = [<$scalar>::MIN, <$scalar>::MAX];
            let bordered = texture!(<[$scalar; 2], D1>).set_address_mode(UnnormalizedBorder).set_border_color(ends);
            assert_eq!(bordered.host(&[[1; 2]], [1])?.fetch([-1]), ends);
        )*};
    }
    ends!(u8, i8, u16, i16, u32, i32);
    texture! { Marked<[u16; 2], D1> { address_mode: UnnormalizedBorder, border_color: [7, 65535] } }
    assert_eq!(Marked::host(&[[1; 2]], [1])?.fetch([1]), [7, 65535]);
    Ok(())
}

#[test]
fn a_refusal_names_the_value_the_limit_and_the_fix() {
    fn air() -> f32 {
        -1000.0
    }
    texture! { Scan<i16, D1> { address_mode: UnnormalizedBorder, read_mode: NormalizedFloat, border_color: air() } }
    assert_eq!(
        Scan::host(&[0], [1]).unwrap_err().to_string(),
        "channel 0 is -1000.0, but `border_color` must be from -1.0 to 1.0, the range that this texture reads; \
         divide a stored value by 32767.0"
    );
}
