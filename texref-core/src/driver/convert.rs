//! Translates between texref's plain types and the driver's.

use cudarc::driver::sys::{self, CUaddress_mode, CUarray_format, CUfilter_mode, CUresult};
use texref_types::{AddressMode, Compression, FilterMode, Format, ScalarKind};

use crate::error::{Error, Result};
use crate::state::texture::TextureFlags;

const SCALARS: [(ScalarKind, CUarray_format); 8] = [
    (ScalarKind::U8, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT8),
    (ScalarKind::I8, CUarray_format::CU_AD_FORMAT_SIGNED_INT8),
    (ScalarKind::U16, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT16),
    (ScalarKind::I16, CUarray_format::CU_AD_FORMAT_SIGNED_INT16),
    (ScalarKind::U32, CUarray_format::CU_AD_FORMAT_UNSIGNED_INT32),
    (ScalarKind::I32, CUarray_format::CU_AD_FORMAT_SIGNED_INT32),
    (ScalarKind::F16, CUarray_format::CU_AD_FORMAT_HALF),
    (ScalarKind::F32, CUarray_format::CU_AD_FORMAT_FLOAT),
];

/// The sampler's flag decodes sRGB from these as it does from the driver's sRGB formats, so those are not used.
const BLOCKS: [(Compression, CUarray_format); 10] = [
    (Compression::Bc1, CUarray_format::CU_AD_FORMAT_BC1_UNORM),
    (Compression::Bc2, CUarray_format::CU_AD_FORMAT_BC2_UNORM),
    (Compression::Bc3, CUarray_format::CU_AD_FORMAT_BC3_UNORM),
    (Compression::Bc4, CUarray_format::CU_AD_FORMAT_BC4_UNORM),
    (Compression::Bc4Signed, CUarray_format::CU_AD_FORMAT_BC4_SNORM),
    (Compression::Bc5, CUarray_format::CU_AD_FORMAT_BC5_UNORM),
    (Compression::Bc5Signed, CUarray_format::CU_AD_FORMAT_BC5_SNORM),
    (Compression::Bc6h, CUarray_format::CU_AD_FORMAT_BC6H_UF16),
    (Compression::Bc6hSigned, CUarray_format::CU_AD_FORMAT_BC6H_SF16),
    (Compression::Bc7, CUarray_format::CU_AD_FORMAT_BC7_UNORM),
];

pub(super) fn scalar_to_driver(format: Format) -> CUarray_format {
    format.compression().map_or(SCALARS[format.scalar() as usize].1, |block| BLOCKS[block as usize].1)
}

/// An array's channel count, which leaves out the alpha that a fetch adds to BC6H.
pub(super) fn channels_to_driver(format: Format) -> u32 {
    format.channels() as u32 - u32::from(format.adds_alpha())
}

/// Fails for the formats that only other code can make, such as video planes.
pub(super) fn format_from_driver(
    call: &'static str,
    scalar: CUarray_format,
    channels: u32,
) -> Result<Format> {
    if let Some((block, _)) = BLOCKS.into_iter().find(|&(_, known)| known == scalar) {
        return Ok(block.format());
    }
    let (scalar, _) = SCALARS
        .into_iter()
        .find(|&(_, known)| known == scalar)
        .ok_or(Error::Driver { call, code: CUresult::CUDA_ERROR_NOT_SUPPORTED })?;
    Ok(Format::new(scalar, channels as usize))
}

pub(super) fn address_to_driver(mode: AddressMode) -> CUaddress_mode {
    match mode {
        AddressMode::Clamp => CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP,
        AddressMode::Wrap => CUaddress_mode::CU_TR_ADDRESS_MODE_WRAP,
        AddressMode::Mirror => CUaddress_mode::CU_TR_ADDRESS_MODE_MIRROR,
        AddressMode::Border => CUaddress_mode::CU_TR_ADDRESS_MODE_BORDER,
    }
}

pub(super) fn address_from_driver(mode: CUaddress_mode) -> AddressMode {
    match mode {
        CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP => AddressMode::Clamp,
        CUaddress_mode::CU_TR_ADDRESS_MODE_WRAP => AddressMode::Wrap,
        CUaddress_mode::CU_TR_ADDRESS_MODE_MIRROR => AddressMode::Mirror,
        CUaddress_mode::CU_TR_ADDRESS_MODE_BORDER => AddressMode::Border,
    }
}

pub(super) fn filter_to_driver(mode: FilterMode) -> CUfilter_mode {
    match mode {
        FilterMode::Point => CUfilter_mode::CU_TR_FILTER_MODE_POINT,
        FilterMode::Linear => CUfilter_mode::CU_TR_FILTER_MODE_LINEAR,
    }
}

pub(super) fn filter_from_driver(mode: CUfilter_mode) -> FilterMode {
    match mode {
        CUfilter_mode::CU_TR_FILTER_MODE_POINT => FilterMode::Point,
        CUfilter_mode::CU_TR_FILTER_MODE_LINEAR => FilterMode::Linear,
    }
}

/// Ors together the bits that are set.
pub(super) fn bits(flags: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    flags.into_iter().fold(0, |bits, (set, bit)| if set { bits | bit } else { bits })
}

impl TextureFlags {
    fn fields(&mut self) -> [(&mut bool, u32); 5] {
        [
            (&mut self.read_as_integer, sys::CU_TRSF_READ_AS_INTEGER),
            (&mut self.normalized_coordinates, sys::CU_TRSF_NORMALIZED_COORDINATES),
            (&mut self.srgb, sys::CU_TRSF_SRGB),
            (&mut self.disable_trilinear_optimization, sys::CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
            (&mut self.seamless_cubemap, sys::CU_TRSF_SEAMLESS_CUBEMAP),
        ]
    }

    /// The flags as the driver's word of bits.
    pub fn bits(mut self) -> u32 {
        bits(self.fields().map(|(set, bit)| (*set, bit)))
    }

    pub(super) fn from_bits(bits: u32) -> Self {
        let mut flags = Self::default();
        for (set, bit) in flags.fields() {
            *set = bits & bit != 0;
        }
        flags
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_survive_the_round_trip() {
        for (scalar, _) in SCALARS {
            let format = Format::new(scalar, 2);
            assert_eq!(format_from_driver("test", scalar_to_driver(format), 2), Ok(format));
        }
        for format in BLOCKS.map(|(block, _)| block.format()) {
            let (scalar, channels) = (scalar_to_driver(format), channels_to_driver(format));
            assert_eq!(format_from_driver("test", scalar, channels), Ok(format));
        }
    }
}
