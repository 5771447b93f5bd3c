//! A texture's state in the driver's terms, shared by objects and references.

use std::hash::{Hash, Hasher};

use cudarc::driver::sys::{CUarray, CUdeviceptr, CUmipmappedArray};

use crate::check::options;
use crate::vocabulary::*;
use crate::{Descriptor, Result};

/// The memory behind a texture or surface, as the driver names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "CUDA_RESOURCE_DESC")]
pub enum Resource {
    /// An array, or one mip level.
    Array(CUarray),
    /// A mip chain.
    MipmappedArray(CUmipmappedArray),
    /// Linear memory, read as a `Buffer`.
    Linear {
        /// The aligned start of the range.
        address: CUdeviceptr,
        /// The stored texel type.
        format: Format,
        /// The length of the range.
        bytes: usize,
    },
    /// Linear memory, read as `D2`.
    Pitched {
        /// The first texel.
        address: CUdeviceptr,
        /// The stored texel type.
        format: Format,
        /// Width and height, in texels.
        extent: [usize; 2],
        /// The bytes from one row to the next.
        pitch: usize,
    },
}

/// The driver's `CU_TRSF_*` flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureFlags {
    /// Integer texels are read as integers.
    pub read_as_integer: bool,
    /// Coordinates span `0.0..1.0`.
    pub normalized_coordinates: bool,
    /// Texels are decoded from sRGB.
    pub srgb: bool,
    /// Levels are always blended in full. texref sets it on every mipmapped texture.
    pub disable_trilinear_optimization: bool,
    /// Blending crosses the edges of a cube's faces.
    pub seamless_cubemap: bool,
}

impl TextureFlags {
    /// The range of coordinates that these flags choose.
    pub fn coords(self) -> CoordMode {
        if self.normalized_coordinates { CoordMode::Normalized } else { CoordMode::Unnormalized }
    }

    /// The read mode that these flags choose for texels of that format.
    pub fn read_mode(self, format: Format) -> ReadMode {
        match self {
            Self { read_as_integer: true, .. } => ReadMode::Element,
            Self { srgb: true, .. } => ReadMode::Srgb.on(format),
            _ => ReadMode::NormalizedFloat.on(format),
        }
    }
}

/// A texture's sampler, as the driver holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "CUDA_TEXTURE_DESC")]
pub struct SamplerState {
    /// The address mode along x, y and z.
    pub address: [AddressMode; 3],
    /// The filter within a level.
    pub filter: FilterMode,
    /// The flags.
    pub flags: TextureFlags,
    /// The filter between levels.
    pub mipmap_filter: FilterMode,
    /// Added to each level of detail.
    pub level_bias: f32,
    /// The least and greatest level of detail.
    pub level_clamp: [f32; 2],
    /// The most samples along the long axis of a footprint.
    pub max_anisotropy: u32,
    /// The border colour, as the bits of the floats or integers that a fetch returns.
    pub border_color: [u32; 4],
}

impl SamplerState {
    /// Checks and lowers a descriptor, for storage with that many levels.
    #[inline(always)]
    pub(crate) fn new(descriptor: &Descriptor, levels: usize) -> Result<Self> {
        options::sampler(descriptor, levels)?;
        let Descriptor { format, sampler, .. } = descriptor;
        Ok(Self {
            address: sampler.address,
            filter: sampler.filter,
            flags: TextureFlags {
                read_as_integer: sampler.read == ReadMode::Element && !format.scalar().is_float(),
                normalized_coordinates: sampler.coords == CoordMode::Normalized,
                srgb: sampler.read == ReadMode::Srgb,
                disable_trilinear_optimization: sampler.mipmap_filter.is_some(),
                seamless_cubemap: sampler.seamless,
            },
            mipmap_filter: sampler.mipmap_filter.unwrap_or_default(),
            level_bias: sampler.level_bias,
            level_clamp: sampler.level_clamp.map(|level| level.min((levels - 1) as f32)),
            max_anisotropy: sampler.max_anisotropy,
            border_color: sampler.border_color,
        })
    }

    pub(crate) fn has_border(&self) -> bool {
        self.address.contains(&AddressMode::Border)
    }
}

/// A [`SamplerState`] as a key. It has passed the checks, so it holds no NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SamplerKey(pub SamplerState);

impl Eq for SamplerKey {}

impl Hash for SamplerKey {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let SamplerState {
            address, filter, flags, level_bias, level_clamp: [min, max], border_color, ..
        } = self.0;
        // Adding zero turns -0.0 into the 0.0 that it equals.
        (address, filter, flags, border_color, [level_bias, min, max].map(|x| (x + 0.0).to_bits()))
            .hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sampler;

    fn lower<T: Texel>(sampler: Sampler, levels: usize) -> SamplerState {
        SamplerState::new(&Descriptor { format: T::FORMAT, shape: ShapeKind::D2, sampler }, levels).unwrap()
    }

    #[test]
    fn integers_are_read_as_integers_unless_asked_otherwise() {
        for read in [ReadMode::Element, ReadMode::NormalizedFloat, ReadMode::Srgb] {
            let flags = lower::<u8>(Sampler { read, ..Sampler::DEFAULT }, 1).flags;
            assert_eq!(flags.read_as_integer, read == ReadMode::Element);
            assert_eq!(flags.read_mode(u8::FORMAT), read);
        }
        assert_eq!(lower::<f32>(Sampler::DEFAULT, 1).flags.read_mode(f32::FORMAT), ReadMode::Element);
    }

    #[test]
    fn every_level_is_reachable_by_default() {
        let sampler = Sampler { mipmap_filter: Some(FilterMode::Point), ..Sampler::DEFAULT };
        assert_eq!(lower::<f32>(sampler, 5).level_clamp, [0.0, 4.0]);
    }
}
