//! The ranges of numeric options. The driver stores any value, NaN included.
//!
//! The predicates are `const`, so that a declaration checks its literals against the same ranges.

use crate::{Error, Result, Sampler};

const MAX_ANISOTROPY: u32 = 16;
/// No chain has more than 16 levels, and the hardware keeps four whole bits of the bias.
const MAX_LEVEL_BIAS: f32 = 15.0;

/// Why a literal `max_anisotropy` is refused, if it is.
pub const fn anisotropy_refusal(value: u32) -> Option<&'static str> {
    if value >= 1 && value <= MAX_ANISOTROPY { None } else { Some("`max_anisotropy` must be from 1 to 16") }
}

/// Why a literal `mipmap_level_bias` is refused, if it is.
pub const fn level_bias_refusal(value: f32) -> Option<&'static str> {
    if value.abs() <= MAX_LEVEL_BIAS { None } else { Some("`mipmap_level_bias` must be from -15.0 to 15.0") }
}

/// Why a literal `mipmap_level_clamp` is refused, if it is.
pub const fn level_clamp_refusal(min: f32, max: f32) -> Option<&'static str> {
    if 0.0 <= min && min <= max {
        None
    } else {
        Some("`mipmap_level_clamp` must be `(min, max)`, with `0.0 <= min <= max`")
    }
}

/// Refuses numeric options that make no sense for a texture of that many levels.
#[inline(always)]
pub(crate) fn sampler(sampler: &Sampler, levels: usize) -> Result<()> {
    let out_of_range = |option, value, min, max| Err(Error::OptionOutOfRange { option, value, min, max });
    let &Sampler { max_anisotropy, level_bias, level_clamp: [min, max], .. } = sampler;
    let last_level = (levels - 1) as f32;
    if anisotropy_refusal(max_anisotropy).is_some() {
        out_of_range("max_anisotropy", max_anisotropy as f32, 1.0, MAX_ANISOTROPY as f32)
    } else if level_bias_refusal(level_bias).is_some() {
        out_of_range("mipmap_level_bias", level_bias, -MAX_LEVEL_BIAS, MAX_LEVEL_BIAS)
    } else if min > max {
        Err(Error::ReversedLevelClamp { min, max })
    } else if min > last_level || level_clamp_refusal(min, max).is_some() {
        out_of_range("mipmap_level_clamp", if max.is_nan() { max } else { min }, 0.0, last_level)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(change: impl FnOnce(&mut Sampler)) -> Option<String> {
        let mut options = Sampler::DEFAULT;
        change(&mut options);
        sampler(&options, 4).err().map(|error| error.to_string())
    }

    #[test]
    fn anisotropy_is_from_1_to_16() {
        assert_eq!(message(|s| s.max_anisotropy = 16), None);
        assert_eq!(
            message(|s| s.max_anisotropy = 99).unwrap(),
            "`max_anisotropy` is 99, but must be from 1 to 16"
        );
        assert!(message(|s| s.max_anisotropy = 0).is_some());
    }

    #[test]
    fn a_bias_is_a_number_in_range() {
        assert_eq!(message(|s| s.level_bias = -15.0), None);
        assert_eq!(
            message(|s| s.level_bias = f32::NAN).unwrap(),
            "`mipmap_level_bias` is NaN, but must be from -15 to 15"
        );
        assert!(message(|s| s.level_bias = 15.5).is_some());
    }

    #[test]
    fn a_clamp_is_ordered_and_starts_at_a_level_that_exists() {
        assert_eq!(message(|s| s.level_clamp = [3.0, 1000.0]), None);
        assert_eq!(
            message(|s| s.level_clamp = [5.0, 1.0]).unwrap(),
            "`mipmap_level_clamp` runs from 5 down to 1; give the lower level first"
        );
        assert_eq!(
            message(|s| s.level_clamp = [4.0, 5.0]).unwrap(),
            "`mipmap_level_clamp` is 4, but must be from 0 to 3"
        );
        for clamp in [[-1.0, 1.0], [f32::NAN, 1.0], [0.0, f32::NAN]] {
            assert!(message(|s| s.level_clamp = clamp).is_some(), "{clamp:?}");
        }
    }
}
