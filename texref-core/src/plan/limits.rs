//! What a device allows.

use cudarc::driver::sys::CUdevice_attribute::{self as Attribute, *};
use texref_types::{Format, ShapeKind, Size};

use crate::error::{Error, Result};

/// A device's limits. Sizes are in texels, layers or faces; pitches and alignments in bytes.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    /// For each array shape, in the order of [`ShapeKind`].
    textures: [Size; 7],
    surfaces: [Size; 7],
    pub mipmapped_1d: Size,
    pub mipmapped_2d: Size,
    /// A volume may fit this instead of its usual limit.
    pub alternate_3d: Size,
    pub gather: Size,
    pub pitched: Size,
    pub texture_pitch: usize,
    pub copy_pitch: usize,
    pub base_alignment: usize,
    pub pitch_alignment: usize,
    /// For texels of 1, 2, 4, 8 and 16 bytes.
    buffer_lengths: [usize; 5],
}

impl Limits {
    /// Collects the limits from a device's attributes, and from its longest `Buffer` for a texel size.
    pub fn query(
        attribute: impl Fn(Attribute) -> Result<usize>,
        buffer_length: impl Fn(usize) -> Result<usize>,
    ) -> Result<Self> {
        let row = |x| Ok::<_, Error>([attribute(x)?, 1, 1]);
        let rows = |x, z| Ok::<_, Error>([attribute(x)?, 1, attribute(z)?]);
        let image = |x, y| Ok::<_, Error>([attribute(x)?, attribute(y)?, 1]);
        let cube = |x| Ok::<_, Error>([attribute(x)?, attribute(x)?, 6]);
        let block = |x, y, z| Ok::<_, Error>([attribute(x)?, attribute(y)?, attribute(z)?]);
        Ok(Self {
            textures: [
                row(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH)?,
                image(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT,
                )?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
                )?,
                rows(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS,
                )?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS,
                )?,
                cube(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH)?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS,
                )?,
            ],
            surfaces: [
                row(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH)?,
                image(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT,
                )?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH,
                )?,
                rows(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS,
                )?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS,
                )?,
                cube(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH)?,
                block(
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
                    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS,
                )?,
            ],
            mipmapped_1d: row(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH)?,
            mipmapped_2d: image(
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT,
            )?,
            alternate_3d: block(
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE,
            )?,
            gather: image(
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT,
            )?,
            pitched: image(
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT,
            )?,
            texture_pitch: attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH)?,
            copy_pitch: attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH)?,
            base_alignment: attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)?,
            pitch_alignment: attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT)?,
            buffer_lengths: [
                buffer_length(1)?,
                buffer_length(2)?,
                buffer_length(4)?,
                buffer_length(8)?,
                buffer_length(16)?,
            ],
        })
    }

    /// The largest array of that shape.
    pub fn texture(&self, shape: ShapeKind) -> Size {
        self.textures[shape as usize]
    }

    /// The largest array of that shape that a surface can use.
    pub fn surface(&self, shape: ShapeKind) -> Size {
        self.surfaces[shape as usize]
    }

    /// The most texels in a `Buffer`.
    pub fn buffer_length(&self, format: Format) -> usize {
        self.buffer_lengths[format.size().ilog2() as usize]
    }

    /// The limits in NVIDIA's Programming Guide for compute capability 7.5 and later.
    #[cfg(test)]
    pub fn typical() -> Self {
        let attribute = |attribute| {
            let name = format!("{attribute:?}");
            let by_suffix = [
                ("_ALTERNATE", if name.contains("DEPTH") { 32768 } else { 8192 }),
                ("CUBEMAP_LAYERED_LAYERS", 2046),
                ("_LAYERS", 2048),
                ("TEXTURE1D_WIDTH", 131072),
                ("2D_WIDTH", 131072),
                ("2D_HEIGHT", 65536),
                ("LINEAR_WIDTH", 131072),
                ("LINEAR_HEIGHT", 65000),
                ("LINEAR_PITCH", 2097120),
                ("MAX_PITCH", i32::MAX as usize),
                ("PITCH_ALIGNMENT", 32),
                ("TEXTURE_ALIGNMENT", 512),
                ("", if name.contains("3D") { 16384 } else { 32768 }),
            ];
            Ok(by_suffix.into_iter().find(|(suffix, _)| name.ends_with(suffix)).unwrap().1)
        };
        Self::query(attribute, |_| Ok(1 << 28)).unwrap()
    }
}
