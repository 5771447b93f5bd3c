//! Translates between texref's formats and the driver's.

use cudarc::driver::sys::{CUarray_format, CUresult};
use half::f16;
use texref_types::*;

use crate::error::{Error, Result};

/// The driver's name for each format. The number of channels is passed beside it.
///
/// The sampler's flag decodes sRGB from these blocks as it does from the driver's sRGB formats, so those are not used.
const FORMATS: &[(Format, CUarray_format)] = &[
    (u8::STORED, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT8),
    (i8::STORED, CUarray_format::CU_AD_FORMAT_SIGNED_INT8),
    (u16::STORED, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT16),
    (i16::STORED, CUarray_format::CU_AD_FORMAT_SIGNED_INT16),
    (u32::STORED, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT32),
    (i32::STORED, CUarray_format::CU_AD_FORMAT_SIGNED_INT32),
    (f16::STORED, CUarray_format::CU_AD_FORMAT_HALF),
    (f32::STORED, CUarray_format::CU_AD_FORMAT_FLOAT),
    (Bc1::STORED, CUarray_format::CU_AD_FORMAT_BC1_UNORM),
    (Bc2::STORED, CUarray_format::CU_AD_FORMAT_BC2_UNORM),
    (Bc3::STORED, CUarray_format::CU_AD_FORMAT_BC3_UNORM),
    (Bc4::STORED, CUarray_format::CU_AD_FORMAT_BC4_UNORM),
    (Bc4Signed::STORED, CUarray_format::CU_AD_FORMAT_BC4_SNORM),
    (Bc5::STORED, CUarray_format::CU_AD_FORMAT_BC5_UNORM),
    (Bc5Signed::STORED, CUarray_format::CU_AD_FORMAT_BC5_SNORM),
    (Bc6h::STORED, CUarray_format::CU_AD_FORMAT_BC6H_UF16),
    (Bc6hSigned::STORED, CUarray_format::CU_AD_FORMAT_BC6H_SF16),
    (Bc7::STORED, CUarray_format::CU_AD_FORMAT_BC7_UNORM),
];

pub(super) fn scalar_to_driver(format: Format) -> CUarray_format {
    let is_it = |(known, _): &&(Format, _)| known.with_channels(format.channels()) == format;
    FORMATS.iter().find(is_it).expect("every format is listed").1
}

/// An array's channel count, which leaves out the alpha that a fetch adds to BC6H.
pub(super) fn channels_to_driver(format: Format) -> u32 {
    format.channels() as u32 - u32::from(format.adds_alpha())
}

/// Fails for the formats that only other code can make, such as video planes.
pub(crate) fn format_from_driver(
    call: &'static str,
    scalar: CUarray_format,
    channels: u32,
) -> Result<Format> {
    let (format, _) = FORMATS
        .iter()
        .find(|(_, known)| *known == scalar)
        .ok_or(Error::Driver { call, code: CUresult::CUDA_ERROR_NOT_SUPPORTED })?;
    Ok(format.with_channels(channels as usize))
}

/// Ors together the bits that are set.
pub(crate) fn bits(flags: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    flags.into_iter().fold(0, |bits, (set, bit)| if set { bits | bit } else { bits })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_survive_the_round_trip() {
        for format in Format::all() {
            let (scalar, channels) = (scalar_to_driver(format), channels_to_driver(format));
            assert_eq!(format_from_driver("test", scalar, channels), Ok(format));
        }
    }
}
