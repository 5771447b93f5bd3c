//! What the texture unit is set up with: texels and a sampler, checked as a GPU's are.

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use texref_types::{Descriptor, ShapeKind, Size};

use super::axis::LONGEST_AXIS;
use super::channel::{self, Channels};
use super::decode;
use crate::error::{Error, Result};
use crate::plan::extent;

/// Refuses a size that a twin cannot have.
pub(crate) fn check_size(shape: ShapeKind, size: Size) -> Result<()> {
    extent::nonempty(shape, size)?;
    if shape == ShapeKind::Buffer {
        Ok(())
    } else {
        extent::within(shape, "texture", size, [LONGEST_AXIS; 3])
    }
}

/// The bytes of each level, in a list of the unit's own or of another's.
#[derive(Clone)]
pub(super) enum Levels<'a> {
    Own(Vec<Cow<'a, [u8]>>),
    Shared(&'a [Cow<'a, [u8]>]),
}

impl<'a> Deref for Levels<'a> {
    type Target = [Cow<'a, [u8]>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Own(levels) => levels,
            Self::Shared(levels) => levels,
        }
    }
}

/// A texture in host memory, with its sampler.
#[derive(Clone)]
pub(crate) struct TextureUnit<'a> {
    pub descriptor: Descriptor,
    pub size: Size,
    /// The texels of each level, decoded and without gaps.
    pub(super) levels: Levels<'a>,
    pub(super) texel_bytes: usize,
    pub(super) channels: Channels,
    /// The border colour, as the bytes of a stored texel.
    pub(super) border: [u8; 16],
}

impl<'a> TextureUnit<'a> {
    /// Checks the options, and that each level has exactly the texels or blocks of its size.
    pub fn new(descriptor: Descriptor, size: Size, levels: Vec<Cow<'a, [u8]>>) -> Result<Self> {
        let Descriptor { format, shape, sampler, .. } = descriptor;
        check_size(shape, size)?;
        extent::level_count(shape, size, levels.len())?;
        sampler.check(format, levels.len())?;
        for (level, bytes) in levels.iter().enumerate() {
            let size = shape.level_size(size, level);
            let (value, expected) =
                (bytes.len() / format.size(), extent::packed_bytes(format.elements(size), 1)?);
            if value != expected || !bytes.len().is_multiple_of(format.size()) {
                return Err(Error::WrongLevelLength { level, value, expected, size });
            }
        }
        let decode = |(level, bytes)| decode::level(format, shape.level_size(size, level), bytes);
        let levels = Levels::Own(levels.into_iter().enumerate().map(decode).collect());
        let texel_bytes = decode::format(format).size();
        let channels = Channels::new(format, sampler.read);
        let border = channel::border_texel(&channels, sampler.border_color);
        Ok(Self { descriptor, size, levels, texel_bytes, channels, border })
    }

    pub fn into_owned(self) -> TextureUnit<'static> {
        let Self { descriptor, size, levels, texel_bytes, channels, border } = self;
        let levels = match levels {
            Levels::Own(levels) => levels,
            Levels::Shared(levels) => levels.to_vec(),
        };
        let levels = Levels::Own(levels.into_iter().map(|bytes| bytes.into_owned().into()).collect());
        TextureUnit { descriptor, size, levels, texel_bytes, channels, border }
    }

    /// The same texture, given its own descriptor and size again. Where the first is a constant, the compiler removes every branch
    /// on it from a fetch that it inlines.
    #[inline(always)]
    pub fn knowing(&self, descriptor: Descriptor, size: Size) -> ManuallyDrop<TextureUnit<'_>> {
        ManuallyDrop::new(TextureUnit {
            descriptor,
            size,
            levels: Levels::Shared(&self.levels),
            texel_bytes: decode::format(descriptor.format).size(),
            channels: Channels::new(descriptor.format, descriptor.sampler.read),
            border: self.border,
        })
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }
}
