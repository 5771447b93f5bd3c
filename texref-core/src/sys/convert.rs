//! Translates between texref's formats and the driver's.

use std::mem;

use cudarc::driver::sys::{CUDA_VERSION, CUarray_format};
use half::f16;
use texref_types::*;

use crate::error::foreign::ForeignError;
use crate::error::{Error, Result};

/// Each format's `CUarray_format`, and the CUDA version that added it. The number of channels is passed beside it.
/// These are numbers because cudarc's enum has only the variants of the version that the application builds it for.
///
/// The sampler's flag decodes sRGB from these blocks as it does from the driver's sRGB formats, so those are not used.
const FORMATS: &[(Format, u32, u32)] = &[
    (u8::STORED, 0x01, 0),
    (u16::STORED, 0x02, 0),
    (u32::STORED, 0x03, 0),
    (i8::STORED, 0x08, 0),
    (i16::STORED, 0x09, 0),
    (i32::STORED, 0x0a, 0),
    (f16::STORED, 0x10, 0),
    (f32::STORED, 0x20, 0),
    (Rgb10A2::STORED, 0x50, 12080),
    (Bc1::STORED, 0x91, 11050),
    (Bc2::STORED, 0x93, 11050),
    (Bc3::STORED, 0x95, 11050),
    (Bc4::STORED, 0x97, 11050),
    (Bc4Signed::STORED, 0x98, 11050),
    (Bc5::STORED, 0x99, 11050),
    (Bc5Signed::STORED, 0x9a, 11050),
    (Bc6h::STORED, 0x9b, 11050),
    (Bc6hSigned::STORED, 0x9c, 11050),
    (Bc7::STORED, 0x9d, 11050),
];

pub(super) fn scalar_to_driver(format: Format) -> Result<CUarray_format> {
    let is_it = |(known, ..): &&(Format, _, _)| known.with_channels(format.channels()) == format;
    let &(_, number, needed) = FORMATS.iter().find(is_it).expect("every format is listed");
    if CUDA_VERSION < needed {
        return Err(Error::FormatTooNew { format, needed, found: CUDA_VERSION });
    }
    // SAFETY: from that version on, the enum has a variant with this number.
    Ok(unsafe { mem::transmute::<u32, CUarray_format>(number) })
}

/// An array's channel count, which leaves out the alpha that a fetch adds to BC6H.
pub(super) fn channels_to_driver(format: Format) -> u32 {
    format.channels() as u32 - u32::from(format.adds_alpha())
}

/// The driver's formats that texref never makes. Each is named as in `CU_AD_FORMAT_…`.
const OTHER_FORMATS: &[(u32, &str, Option<Decoded>)] = &[
    (0xc0, "UNORM_INT8X1", normalized::<u8>()),
    (0xc1, "UNORM_INT8X2", normalized::<[u8; 2]>()),
    (0xc2, "UNORM_INT8X4", normalized::<[u8; 4]>()),
    (0xc3, "UNORM_INT16X1", normalized::<u16>()),
    (0xc4, "UNORM_INT16X2", normalized::<[u16; 2]>()),
    (0xc5, "UNORM_INT16X4", normalized::<[u16; 4]>()),
    (0xc6, "SNORM_INT8X1", normalized::<i8>()),
    (0xc7, "SNORM_INT8X2", normalized::<[i8; 2]>()),
    (0xc8, "SNORM_INT8X4", normalized::<[i8; 4]>()),
    (0xc9, "SNORM_INT16X1", normalized::<i16>()),
    (0xca, "SNORM_INT16X2", normalized::<[i16; 2]>()),
    (0xcb, "SNORM_INT16X4", normalized::<[i16; 4]>()),
    (0x92, "BC1_UNORM_SRGB", srgb::<Bc1>()),
    (0x94, "BC2_UNORM_SRGB", srgb::<Bc2>()),
    (0x96, "BC3_UNORM_SRGB", srgb::<Bc3>()),
    (0x9e, "BC7_UNORM_SRGB", srgb::<Bc7>()),
    (0x51, "UINT8_PACKED_422", None),
    (0x52, "UINT8_PACKED_444", None),
    (0x53, "UINT8_SEMIPLANAR_420", None),
    (0x54, "UINT16_SEMIPLANAR_420", None),
    (0x55, "UINT8_SEMIPLANAR_422", None),
    (0x56, "UINT16_SEMIPLANAR_422", None),
    (0x57, "UINT8_SEMIPLANAR_444", None),
    (0x58, "UINT16_SEMIPLANAR_444", None),
    (0x59, "UINT8_PLANAR_420", None),
    (0x5a, "UINT16_PLANAR_420", None),
    (0x5b, "UINT8_PLANAR_422", None),
    (0x5c, "UINT16_PLANAR_422", None),
    (0x5d, "UINT8_PLANAR_444", None),
    (0x5e, "UINT16_PLANAR_444", None),
    (0x9f, "P010", None),
    (0xa1, "P016", None),
    (0xa2, "NV16", None),
    (0xa3, "P210", None),
    (0xa4, "P216", None),
    (0xa5, "YUY2", None),
    (0xa6, "Y210", None),
    (0xa7, "Y216", None),
    (0xa8, "AYUV", None),
    (0xa9, "Y410", None),
    (0xb0, "NV12", None),
    (0xb1, "Y416", None),
    (0xb2, "Y444_PLANAR8", None),
    (0xb3, "Y444_PLANAR10", None),
    (0xb4, "YUV444_8bit_SemiPlanar", None),
    (0xb5, "YUV444_16bit_SemiPlanar", None),
];

/// A format's texels, and the read mode that it imposes.
type Decoded = (Format, ReadMode);

const fn normalized<T: Stored>() -> Option<Decoded> {
    Some((T::STORED, ReadMode::NormalizedFloat))
}

const fn srgb<T: Stored>() -> Option<Decoded> {
    Some((T::STORED, ReadMode::Srgb))
}

/// A `CUarray_format` as the driver gave it, which may be one that cudarc's enum lacks.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct DriverFormat(pub u32);

impl DriverFormat {
    fn other(self) -> Option<&'static (u32, &'static str, Option<Decoded>)> {
        OTHER_FORMATS.iter().find(|(number, ..)| *number == self.0)
    }

    fn own(self, channels: u32) -> Option<Format> {
        let (format, ..) = FORMATS.iter().find(|(_, number, _)| *number == self.0)?;
        Some(format.with_channels(channels as usize))
    }

    /// Its texels, never as sRGB.
    pub fn texels(self, channels: u32) -> Result<Format> {
        let format = self.own(channels).or_else(|| Some(self.other()?.2?.0));
        format.ok_or_else(|| ForeignError::UnknownFormat { name: self.name() }.into())
    }

    /// How every texture reads it, if the sampler's flags have no say.
    #[inline]
    pub fn fixed_read(self) -> Option<ReadMode> {
        Some(self.other()?.2?.1)
    }

    /// The driver's name, or for a format that texref makes, that of one channel or block.
    pub fn name(self) -> String {
        match (self.other(), self.own(1)) {
            (Some((_, name, _)), _) => (*name).to_owned(),
            (_, Some(format)) => format.to_string(),
            _ => format!("number {:#x}", self.0),
        }
    }
}

/// Ors together the bits that are set.
pub(crate) fn bits(flags: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    flags.into_iter().fold(0, |bits, (set, bit)| if set { bits | bit } else { bits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_are_those_of_cudarcs_names() {
        let names = Format::all().filter(|format| format.with_channels(1) == *format);
        let names = names.map(|format| format!("{:?}", scalar_to_driver(format).unwrap()));
        assert_eq!(
            names.collect::<Vec<_>>().join(" ").replace("CU_AD_FORMAT_", ""),
            "UNSIGNED_INT8 SIGNED_INT8 UNSIGNED_INT16 SIGNED_INT16 UNSIGNED_INT32 SIGNED_INT32 HALF FLOAT BC1_UNORM \
             BC2_UNORM BC3_UNORM BC4_UNORM BC4_SNORM BC5_UNORM BC5_SNORM BC6H_UF16 BC6H_SF16 BC7_UNORM \
             UNORM_INT_101010_2"
        );
    }

    #[test]
    fn formats_survive_the_round_trip() {
        for format in Format::all() {
            let (scalar, channels) = (scalar_to_driver(format).unwrap(), channels_to_driver(format));
            assert_eq!(DriverFormat(scalar as u32).texels(channels), Ok(format));
        }
    }

    #[test]
    fn the_other_formats_are_named_as_cudarc_names_them() {
        // The newest names need CUDA 13.
        for &(number, name, decoded) in OTHER_FORMATS.iter().filter(|(number, ..)| *number > 0x90) {
            // SAFETY: the tests build cudarc for a version that has each of them.
            let known = unsafe { mem::transmute::<u32, CUarray_format>(number) };
            assert_eq!(format!("{known:?}"), format!("CU_AD_FORMAT_{name}"));
            if let Some((format, ReadMode::NormalizedFloat)) = decoded {
                let sign = if format.scalar().is_signed() { 'S' } else { 'U' };
                assert_eq!(
                    name,
                    format!("{sign}NORM_INT{}X{}", 8 * format.scalar().size(), format.channels())
                );
            }
        }
        assert_eq!(DriverFormat(0xfff).name(), "number 0xfff");
    }
}
