//! A texture as plain data: what the builder ends in, and what the driver shell and the CPU twin both read.

use crate::format::Format;
use crate::sampler::Sampler;
use crate::vocabulary::*;

/// Everything about a texture but its memory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The stored texel type. For a `Dyn` declaration, which has no texels yet, it is the value that a fetch returns.
    pub format: Format,
    /// Whether it is a `Dyn` texture, whose format and read mode are its storage's.
    pub is_dyn: bool,
    /// Whether a fetch has an alpha that the format lacks. The hardware may give 0, so `texref.cuh` supplies the 1.
    pub lacks_alpha: bool,
    /// The geometry.
    pub shape: ShapeKind,
    /// How it is sampled.
    pub sampler: Sampler,
}

impl Descriptor {
    /// A texture of that format and shape, sampled so.
    #[inline]
    pub const fn new(format: Format, shape: ShapeKind, sampler: Sampler) -> Self {
        Self { format, is_dyn: false, lacks_alpha: false, shape, sampler }
    }

    /// Likewise, for the texel type `T`.
    #[doc(hidden)]
    #[inline]
    pub const fn of<T: Stored>(shape: ShapeKind, sampler: Sampler) -> Self {
        Self { is_dyn: T::IS_DYN, ..Self::new(T::STORED, shape, sampler) }
    }

    /// The texture that a `Dyn` one is over texels of that format, which it can read.
    #[doc(hidden)]
    pub fn over(self, stored: Format) -> Self {
        let read = match stored.is_srgb() {
            true => ReadMode::Srgb,
            false if self.format.scalar().is_float() => ReadMode::NormalizedFloat,
            false => ReadMode::Element,
        };
        let mut sampler = Sampler { read, ..self.sampler };
        sampler.border_color[stored.channels()..].fill(0);
        let lacks_alpha = self.format.channels() == 4 && stored.channels() < 4;
        // The alpha of BC6H is 1, whatever the border colour.
        Self { format: stored.linear(), lacks_alpha, sampler, ..self }.settled(false)
    }

    /// The options as they take effect, given the format, the shape and whether a border colour was set.
    #[doc(hidden)]
    #[inline]
    pub fn settled(mut self, has_border_color: bool) -> Self {
        self.sampler.read = self.sampler.read.on(self.format);
        // The hardware has three axes for every shape, and would blend a border into one that the shape lacks.
        self.sampler.address[self.shape.rank()..].fill(AddressMode::Clamp);
        if self.format.adds_alpha() && !has_border_color {
            self.sampler.border_color[3] = 1.0_f32.to_bits();
        }
        self
    }

    /// What a kernel must know of it.
    pub const fn signature(&self) -> TextureSignature {
        let &Self {
            format,
            is_dyn,
            shape,
            sampler: Sampler { read, coords, filter, mipmap_filter, gather, .. },
            ..
        } = self;
        let (read, mipmapped) = (read.on(format), mipmap_filter.is_some());
        TextureSignature { format, is_dyn, shape, read, coords, filter, mipmapped, gather }
    }
}

/// What a kernel must know of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureSignature {
    /// The stored texel type, or for `Dyn` the value that a fetch returns.
    pub format: Format,
    /// Whether it is a `Dyn` texture.
    pub is_dyn: bool,
    /// The geometry.
    pub shape: ShapeKind,
    /// How texels become values.
    pub read: ReadMode,
    /// The range of coordinates.
    pub coords: CoordMode,
    /// The filter within a level.
    pub filter: FilterMode,
    /// Whether it has a chain of levels.
    pub mipmapped: bool,
    /// Whether a kernel may gather from it.
    pub gather: bool,
}

impl TextureSignature {
    /// All that a kernel's code depends on, as one number. Committed PTX holds it, so it never changes.
    #[doc(hidden)]
    pub const fn number(self) -> u64 {
        let Self { format, is_dyn, shape, read, coords, filter, mipmapped, gather } = self;
        let flags = coords as u8 | (filter as u8) << 1 | (mipmapped as u8) << 2 | (gather as u8) << 3;
        let [channels, size] = [format.channels() as u8, format.size() as u8];
        u64::from_le_bytes([
            format.scalar() as u8,
            channels,
            size,
            is_dyn as u8,
            shape as u8,
            read as u8,
            flags,
            0,
        ])
    }
}

/// What a kernel must know of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SurfaceSignature {
    /// The stored texel type.
    pub format: Format,
    /// The geometry.
    pub shape: ShapeKind,
    /// What an access outside it does.
    pub boundary: BoundaryMode,
}

impl SurfaceSignature {
    /// A surface of that format, shape and boundary.
    pub const fn new(format: Format, shape: ShapeKind, boundary: BoundaryMode) -> Self {
        Self { format, shape, boundary }
    }
}
