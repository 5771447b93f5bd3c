//! The wgpu format that a texel type has unless a descriptor names another.

use texref::Format;
use texref::descriptor::{Compression, ScalarKind};
use wgpu::TextureFormat::{self, *};

/// 8-bit integers are normalized. Wider ones are not, since that needs a feature of wgpu or does not exist.
pub(crate) fn default_for(format: Format) -> Option<TextureFormat> {
    let by_channels = match (format.compression(), format.scalar()) {
        (Some(blocks), _) => return of_blocks(blocks),
        _ if format == Format::of::<texref::Rgb10A2>() => return Some(Rgb10a2Unorm),
        (_, ScalarKind::U8) => [R8Unorm, Rg8Unorm, Rgba8Unorm],
        (_, ScalarKind::I8) => [R8Snorm, Rg8Snorm, Rgba8Snorm],
        (_, ScalarKind::U16) => [R16Uint, Rg16Uint, Rgba16Uint],
        (_, ScalarKind::I16) => [R16Sint, Rg16Sint, Rgba16Sint],
        (_, ScalarKind::U32) => [R32Uint, Rg32Uint, Rgba32Uint],
        (_, ScalarKind::I32) => [R32Sint, Rg32Sint, Rgba32Sint],
        (_, ScalarKind::F16) => [R16Float, Rg16Float, Rgba16Float],
        (_, ScalarKind::F32) => [R32Float, Rg32Float, Rgba32Float],
    };
    by_channels.get(format.channels().ilog2() as usize).copied()
}

fn of_blocks(blocks: Compression) -> Option<TextureFormat> {
    Some(match blocks {
        Compression::Bc1 => Bc1RgbaUnorm,
        Compression::Bc2 => Bc2RgbaUnorm,
        Compression::Bc3 => Bc3RgbaUnorm,
        Compression::Bc4 => Bc4RUnorm,
        Compression::Bc4Signed => Bc4RSnorm,
        Compression::Bc5 => Bc5RgUnorm,
        Compression::Bc5Signed => Bc5RgSnorm,
        Compression::Bc6h => Bc6hRgbUfloat,
        Compression::Bc6hSigned => Bc6hRgbFloat,
        Compression::Bc7 => Bc7RgbaUnorm,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_texel_type_has_a_format_of_its_own_and_of_its_size() {
        let mut taken = HashSet::new();
        for format in Format::all() {
            let default = default_for(format).unwrap();
            assert_eq!(default.block_copy_size(None), Some(format.size() as u32), "{format}");
            assert_eq!(
                usize::from(default.components()),
                format.channels() - usize::from(format.adds_alpha())
            );
            assert!(taken.insert(default), "{default:?}");
        }
    }
}
