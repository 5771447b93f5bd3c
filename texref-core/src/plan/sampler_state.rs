//! A texture's state in the driver's terms, shared by objects and references.

use std::hash::{Hash, Hasher};

use cudarc::driver::sys::{CUarray, CUdeviceptr, CUmipmappedArray};
use texref_types::*;

use crate::error::Result;

/// The memory behind a texture or surface, as the driver names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "CUDA_RESOURCE_DESC")]
#[non_exhaustive]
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
#[non_exhaustive]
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
#[non_exhaustive]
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
        let &Descriptor { format, ref sampler, .. } = descriptor;
        sampler.check(format, levels)?;
        // Copied whole, the colour would take the type of the error that overlaps it, and its check would not fold.
        let [red, green, blue, alpha] = sampler.border_color;
        Ok(Self {
            address: sampler.address,
            filter: sampler.filter,
            flags: TextureFlags {
                read_as_integer: !sampler.read.fetched(format).is_float(),
                normalized_coordinates: sampler.coords == CoordMode::Normalized,
                srgb: sampler.read == ReadMode::Srgb,
                disable_trilinear_optimization: sampler.mipmap_filter.is_some(),
                seamless_cubemap: sampler.seamless,
            },
            mipmap_filter: sampler.mipmap_filter.unwrap_or_default(),
            level_bias: sampler.level_bias,
            level_clamp: sampler.level_clamp.map(|level| level.min((levels - 1) as f32)),
            max_anisotropy: sampler.max_anisotropy,
            border_color: [red, green, blue, alpha],
        })
    }

    pub(crate) fn has_border(&self) -> bool {
        self.address.contains(&AddressMode::Border)
    }

    /// The calls that give a reference this state, in order. Flags decide which address modes are supported,
    /// and those whether a colour may be set.
    ///
    /// A setter runs even where the manual gives it no effect: drivers do store its value, so an earlier one would stay.
    pub(crate) fn settings(self) -> [Option<Setting>; 10] {
        let address_mode = |axis: usize| Some(Setting::AddressMode { axis, mode: self.address[axis] });
        [
            Some(Setting::Flags(self.flags)),
            address_mode(0),
            address_mode(1),
            address_mode(2),
            self.has_border().then_some(Setting::BorderColor(self.border_color)),
            Some(Setting::Filter(self.filter)),
            Some(Setting::MaxAnisotropy(self.max_anisotropy)),
            Some(Setting::MipmapFilter(self.mipmap_filter)),
            Some(Setting::LevelBias(self.level_bias)),
            Some(Setting::LevelClamp(self.level_clamp)),
        ]
    }
}

/// One `cuTexRefSet…` call for the sampler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    AddressMode { axis: usize, mode: AddressMode },
    BorderColor([u32; 4]),
    Filter(FilterMode),
    Flags(TextureFlags),
    MipmapFilter(FilterMode),
    LevelBias(f32),
    LevelClamp([f32; 2]),
    MaxAnisotropy(u32),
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

    fn lower<T: Texel>(change: impl FnOnce(&mut Sampler), levels: usize) -> Result<SamplerState> {
        let mut sampler = Sampler::DEFAULT;
        change(&mut sampler);
        SamplerState::new(&Descriptor::new(T::FORMAT, ShapeKind::D2, sampler), levels)
    }

    #[test]
    fn integers_are_read_as_integers_unless_asked_otherwise() {
        for read in [ReadMode::Element, ReadMode::NormalizedFloat, ReadMode::Srgb] {
            let flags = lower::<u8>(|s| s.read = read, 1).unwrap().flags;
            assert_eq!(flags.read_as_integer, read == ReadMode::Element);
            assert_eq!(flags.read_mode(u8::FORMAT), read);
        }
        assert_eq!(lower::<f32>(|_| (), 1).unwrap().flags.read_mode(f32::FORMAT), ReadMode::Element);
    }

    #[test]
    fn every_level_is_reachable_by_default() {
        let state = lower::<f32>(|s| s.mipmap_filter = Some(FilterMode::Point), 5).unwrap();
        assert_eq!(state.level_clamp, [0.0, 4.0]);
    }

    fn message(change: impl FnOnce(&mut Sampler)) -> Option<String> {
        lower::<f32>(change, 4).err().map(|error| error.to_string())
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
