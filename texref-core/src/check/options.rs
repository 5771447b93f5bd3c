//! The ranges of numeric options. The driver stores any value, NaN included.
//!
//! The predicates are `const`, so that a declaration checks its constants against the same ranges.

use std::slice;

use bytemuck::Pod;

use crate::vocabulary::{Compression, Format, ReadMode, ScalarKind};
use crate::{Descriptor, Error, Result, Sampler, TextureSignature};

const MAX_ANISOTROPY: u32 = 16;
/// No chain has more than 16 levels, and the hardware keeps four whole bits of the bias.
const MAX_LEVEL_BIAS: f32 = 15.0;
/// The least value that rounds to an infinite `f16`.
const HALF_OVERFLOW: f32 = 65520.0;

/// Why a constant `max_anisotropy` is refused, if it is.
pub const fn anisotropy_refusal(value: u32) -> Option<&'static str> {
    if value >= 1 && value <= MAX_ANISOTROPY { None } else { Some("`max_anisotropy` must be from 1 to 16") }
}

/// Why a constant `mipmap_level_bias` is refused, if it is.
pub const fn level_bias_refusal(value: f32) -> Option<&'static str> {
    if value.abs() <= MAX_LEVEL_BIAS { None } else { Some("`mipmap_level_bias` must be from -15.0 to 15.0") }
}

/// Why a constant `mipmap_level_clamp` is refused, if it is.
pub const fn level_clamp_refusal(min: f32, max: f32) -> Option<&'static str> {
    if 0.0 <= min && min <= max {
        None
    } else {
        Some("`mipmap_level_clamp` must be `(min, max)`, with `0.0 <= min <= max`")
    }
}

/// Why a constant `border_color`, of the type that a fetch returns, is refused, if it is.
pub const fn border_color_refusal<V: Pod>(texture: TextureSignature, color: V) -> Option<&'static str> {
    let (channels, _) = bytemuck::must_cast_slice::<V, u8>(slice::from_ref(&color)).as_chunks();
    let mut channel = 0;
    while channel < channels.len() {
        let refusal =
            border_refusal(texture.format, texture.read, channel, f32::from_ne_bytes(channels[channel]));
        if refusal.is_some() {
            return refusal;
        }
        channel += 1;
    }
    None
}

/// The hardware stores a border colour in the texture's own format, and would clamp what that cannot hold. A value
/// that rounds to one that it can hold is accepted.
#[inline(always)]
const fn border_refusal(format: Format, read: ReadMode, channel: usize, value: f32) -> Option<&'static str> {
    const fn scales_into(value: f32, min: f32, max: f32) -> bool {
        min - 0.5 < value * max && value * max < max + 0.5
    }
    macro_rules! scaled {
        ($start:literal, $min:literal, $max:literal) => {
            (
                scales_into(value, $min, $max),
                concat!(
                    "`border_color` must be from ",
                    $start,
                    " to 1.0, the range that this texture reads; divide a stored value by ",
                    $max
                ),
            )
        };
    }
    let is_finite_half = value.abs() < HALF_OVERFLOW;
    let (is_held, refusal) = match (format.scalar(), read, format.compression()) {
        (ScalarKind::F16, _, Some(_)) if channel == 3 => {
            (value == 1.0, "`border_color` must end in 1.0, the only alpha that BC6H has")
        }
        (ScalarKind::F16, _, Some(Compression::Bc6h)) => (
            is_finite_half && value >= 0.0,
            "`border_color` must be from 0.0 to 65504.0, as `Bc6h` texels are; for negative colours, store \
             `Bc6hSigned`",
        ),
        (ScalarKind::F16, _, Some(_)) => (
            is_finite_half,
            "`border_color` must be from -65504.0 to 65504.0, as `Bc6hSigned` texels are; for other colours, \
             store `[f32; 4]`",
        ),
        (ScalarKind::F16, _, None) => (
            is_finite_half || !value.is_finite(),
            "`border_color` must be from -65504.0 to 65504.0 or not finite, as `f16` texels are; for a larger \
             colour, store `f32`",
        ),
        // The colour has the stored type.
        (ScalarKind::U32 | ScalarKind::I32 | ScalarKind::F32, ..) | (_, ReadMode::Element, _) => return None,
        (_, ReadMode::Srgb, _) => (
            scales_into(value, 0.0, 255.0),
            "`border_color` must be from 0.0 to 1.0, in linear light; divide a stored value by 255.0, and decode \
             all but alpha",
        ),
        (ScalarKind::U8, ..) => scaled!(0.0, 0.0, 255.0),
        (ScalarKind::I8, ..) => scaled!(-1.0, -128.0, 127.0),
        (ScalarKind::U16, ..) => scaled!(0.0, 0.0, 65535.0),
        (ScalarKind::I16, ..) => scaled!(-1.0, -32768.0, 32767.0),
    };
    if is_held { None } else { Some(refusal) }
}

/// Refuses numeric options that make no sense for a texture of that format and that many levels.
#[inline(always)]
pub(crate) fn sampler(&Descriptor { format, ref sampler, .. }: &Descriptor, levels: usize) -> Result<()> {
    for channel in 0..format.channels() {
        let value = f32::from_bits(sampler.border_color[channel]);
        if let Some(rule) = border_refusal(format, sampler.read, channel, value) {
            return Err(Error::BorderOutOfRange { channel, value, rule });
        }
    }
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
    use crate::TextureBuilder;
    use crate::rules::StoredAs;
    use crate::vocabulary::*;

    fn message(change: impl FnOnce(&mut Sampler)) -> Option<String> {
        let mut options = Sampler::DEFAULT;
        change(&mut options);
        let descriptor = Descriptor { format: f32::FORMAT, shape: ShapeKind::D2, sampler: options };
        sampler(&descriptor, 4).err().map(|error| error.to_string())
    }

    /// The channel that is refused of a border colour for blocks `B`, which have no CPU twin to ask.
    fn refused_channel<B: Block + StoredAs<D2>>(color: impl Texel) -> Option<usize> {
        match sampler(&TextureBuilder::<B, D2>::new().set_border_color(color).descriptor(), 1) {
            Err(Error::BorderOutOfRange { channel, .. }) => Some(channel),
            other => other.map(|()| None).unwrap(),
        }
    }

    #[test]
    fn a_border_of_blocks_lies_in_the_range_that_they_decode_to() {
        assert_eq!(refused_channel::<Bc1>([0.0, 1.0, 0.5, 0.0]), None);
        assert_eq!(refused_channel::<Bc2>([0.0, 1.0, 0.5, 255.0]), Some(3));
        assert_eq!(refused_channel::<Bc3>([0.0, f32::NAN, 0.5, 1.0]), Some(1));
        assert_eq!(refused_channel::<Bc7>([0.0, 1.0, -0.5, 1.0]), Some(2));
        assert_eq!([-1.0, 1.0].map(refused_channel::<Bc4>), [Some(0), None]);
        assert_eq!([-1.0, -1.5].map(refused_channel::<Bc4Signed>), [None, Some(0)]);
        assert_eq!(refused_channel::<Bc5>([1.0, -1.0]), Some(1));
        assert_eq!(refused_channel::<Bc5Signed>([1.0, -1.0]), None);
        for (green, unsigned, signed) in [
            (65504.0, None, None),
            (-65504.0, Some(1), None),
            (1e5, Some(1), Some(1)),
            (f32::INFINITY, Some(1), Some(1)),
            (f32::NAN, Some(1), Some(1)),
        ] {
            let color = [0.0, green, 0.0, 1.0];
            assert_eq!(
                [refused_channel::<Bc6h>(color), refused_channel::<Bc6hSigned>(color)],
                [unsigned, signed]
            );
        }
    }

    #[test]
    fn a_border_of_bc6h_is_opaque() {
        assert_eq!(
            [refused_channel::<Bc6h>([0.0; 4]), refused_channel::<Bc6hSigned>([0.5; 4])],
            [Some(3); 2]
        );
        let unset = TextureBuilder::<Bc6h, D2>::new();
        assert_eq!(unset.descriptor().sampler.border_color, [0.0, 0.0, 0.0, 1.0].map(f32::to_bits));
        assert_eq!(unset.set_format::<Bc7>().descriptor().sampler.border_color, [0; 4]);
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
