//! The Vulkan formats whose bytes are those of a texel type.

use half::f16;
use texref_types::*;

use super::channel_order::ChannelOrder;
use crate::error::sharing::SharingError;

/// The texels of a `VkFormat`, and their order.
pub(super) fn texels_of(number: i32) -> Result<(Format, ChannelOrder), SharingError> {
    let format = match number {
        9..=15 => bytes(number - 9, 1),
        16..=22 => bytes(number - 16, 2),
        // RGBA, BGRA, and ABGR in a little-endian word.
        37..=57 => bytes((number - 37) % 7, 4),
        58 | 64 => Some(Rgb10A2::STORED),
        70..=76 => shorts(number - 70, 1),
        77..=83 => shorts(number - 77, 2),
        91..=97 => shorts(number - 91, 4),
        98..=100 => Some(words(number - 98, 1)),
        101..=103 => Some(words(number - 101, 2)),
        107..=109 => Some(words(number - 107, 4)),
        // Not the two of BC1 without alpha, whose black CUDA would read as transparent.
        133 => Some(Bc1::STORED),
        134 => Bc1::STORED.srgb(),
        135 => Some(Bc2::STORED),
        136 => Bc2::STORED.srgb(),
        137 => Some(Bc3::STORED),
        138 => Bc3::STORED.srgb(),
        139 => Some(Bc4::STORED),
        140 => Some(Bc4Signed::STORED),
        141 => Some(Bc5::STORED),
        142 => Some(Bc5Signed::STORED),
        143 => Some(Bc6h::STORED),
        144 => Some(Bc6hSigned::STORED),
        145 => Some(Bc7::STORED),
        146 => Bc7::STORED.srgb(),
        _ => None,
    };
    let order = if matches!(number, 44..=50 | 58) { ChannelOrder::BlueFirst } else { ChannelOrder::RedFirst };
    Ok((format.ok_or(SharingError::UnknownFormat { number })?, order))
}

/// Vulkan lists each layout as UNORM, SNORM, USCALED, SSCALED, UINT, SINT and SRGB. The scaled ones are for vertices.
fn bytes(variant: i32, channels: usize) -> Option<Format> {
    match variant {
        0 | 4 => Some(u8::STORED.with_channels(channels)),
        1 | 5 => Some(i8::STORED.with_channels(channels)),
        // Vulkan decodes the second of two channels, which CUDA takes for alpha.
        6 if channels != 2 => u8::STORED.with_channels(channels).srgb(),
        _ => None,
    }
}

/// Likewise, with SFLOAT last.
fn shorts(variant: i32, channels: usize) -> Option<Format> {
    match variant {
        0 | 4 => Some(u16::STORED.with_channels(channels)),
        1 | 5 => Some(i16::STORED.with_channels(channels)),
        6 => Some(f16::STORED.with_channels(channels)),
        _ => None,
    }
}

/// These are UINT, SINT and SFLOAT.
fn words(variant: i32, channels: usize) -> Format {
    [u32::STORED, i32::STORED, f32::STORED][variant as usize].with_channels(channels)
}

#[cfg(all(test, feature = "files"))]
mod tests {
    use super::*;

    /// What Vulkan's name of a format says, such as `R16G16_SINT`, as texref would print it.
    fn spelt_by(name: &str) -> String {
        let (layout, number) = name.split_once('_').unwrap();
        let srgb = if number.contains("SRGB") { "sRGB " } else { "" };
        let is_signed = number.starts_with('S') && srgb.is_empty();
        if let Some(version) = layout.strip_prefix("BC") {
            return format!("{srgb}Bc{}{}", version.to_lowercase(), if is_signed { "Signed" } else { "" });
        }
        match Vec::from_iter(layout.split(char::is_alphabetic).skip(1))[..] {
            ["2", "10", "10", "10"] if number.starts_with("UNORM") => "Rgb10A2".into(),
            ref widths => {
                assert!(widths.iter().all(|width| *width == widths[0]), "{name}");
                let letter = if number == "SFLOAT" {
                    'f'
                } else if is_signed {
                    'i'
                } else {
                    'u'
                };
                match widths.len() {
                    1 => format!("{srgb}{letter}{}", widths[0]),
                    channels => format!("{srgb}[{letter}{}; {channels}]", widths[0]),
                }
            }
        }
    }

    #[test]
    fn each_number_has_the_texels_that_its_name_spells() {
        let mut reached = Vec::new();
        for number in -1..200 {
            let Ok((format, order)) = texels_of(number) else { continue };
            let name = format!("{:?}", ktx2::Format::new(number as u32).unwrap());
            assert_eq!(format.to_string(), spelt_by(&name), "{name}");
            // A packed format's name starts at its highest bits.
            let is_blue_first = name.starts_with("B8") || name.starts_with("A2R");
            assert_eq!(order == ChannelOrder::BlueFirst, is_blue_first, "{name}");
            reached.push(format);
        }
        assert_eq!(Format::all().find(|format| !reached.contains(format)), None);
    }
}
