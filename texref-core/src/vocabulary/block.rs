//! Block-compressed formats, whose stored element is a block of 4 × 4 texels.

use bytemuck::{Pod, Zeroable};

use super::shape::Size;
use super::texel::{Format, Plain, ScalarKind, Values, refuses_other_types};
use super::{Texel, markers};
use crate::rules::{Floats, ReadFor};
use crate::sealed::Sealed;

/// The texels along each side of a block.
pub(crate) const BLOCK_SIDE: usize = 4;

markers! {
    /// The [`Values::Packing`] of a texel.
    PerTexel;
    /// The [`Values::Packing`] of a [`Block`].
    PerBlock;
}

refuses_other_types! {
    /// A [`Texel`] or a [`Block`].
    pub trait Stored: Values + Plain {
        /// The same type, at run time.
        const STORED: Format;
    }
}

#[diagnostic::do_not_recommend]
impl<T: Texel> Stored for T {
    const STORED: Format = T::FORMAT;
}

/// A compressed block of 4 × 4 texels, such as [`Bc1`] or [`Bc7`]. The GPU decodes it at each fetch, and always
/// gives floats.
///
/// It stands where a texel type does, in a texture and in its array or mip chain. Extents and regions stay in
/// texels, while data is in blocks: row by row, with partial blocks at the right and bottom edges counted whole.
///
/// ```no_run
/// # use texref_core::*;
/// # let (stream, file) = (context(0)?.default_stream(), vec![0_u8; 16 * 25 * 13]);
/// let blocks: &[Bc7] = bytemuck::cast_slice(&file);
/// let array = CudaArray::<Bc7, D2>::from_slice(&stream, [100, 50], blocks)?;
/// let albedo = TextureBuilder::<Bc7, D2>::new().set_read_mode(Srgb).set_array(&array).object(&stream)?;
/// # Ok::<(), Error>(())
/// ```
pub trait Block: Stored<Packing = PerBlock> {}

macro_rules! blocks {
    ($($(#[$doc:meta])* $name:ident: $bytes:literal, $scalar:ident, $channels:literal, $value:ty;)*) => {
        /// A [`Block`] type, at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Compression {
            $($(#[$doc])* $name,)*
        }

        impl Compression {
            /// The size of one block in bytes.
            pub const fn size(self) -> usize {
                match self {
                    $(Self::$name => $bytes,)*
                }
            }

            /// The format, with the channels that a block decodes to.
            pub const fn format(self) -> Format {
                let (scalar, channels) = match self {
                    $(Self::$name => (ScalarKind::$scalar, $channels),)*
                };
                Format { scalar, channels, compression: Some(self) }
            }
        }

        $(
            $(#[$doc])*
            ///
            /// See [`Block`].
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
            #[repr(transparent)]
            pub struct $name(pub [u8; $bytes]);

            impl Sealed for $name {}
            impl Values for $name {
                type Element = $value;
                type Floats = $value;
                type Packing = PerBlock;
            }
            #[diagnostic::do_not_recommend]
            impl Stored for $name {
                const STORED: Format = Compression::$name.format();
            }
            impl Block for $name {}
            #[diagnostic::do_not_recommend]
            impl Floats for $name {}
            #[diagnostic::do_not_recommend]
            impl ReadFor<$name> for super::AsFloat {}
        )*
    };
}
blocks! {
    /// BC1 (DXT1): colour with one bit of alpha, read as `[f32; 4]`.
    Bc1: 8, U8, 4, [f32; 4];
    /// BC2 (DXT3): colour with four bits of alpha, read as `[f32; 4]`.
    Bc2: 16, U8, 4, [f32; 4];
    /// BC3 (DXT5): colour with smooth alpha, read as `[f32; 4]`.
    Bc3: 16, U8, 4, [f32; 4];
    /// BC4: one channel, read as an `f32` from 0 to 1.
    Bc4: 8, U8, 1, f32;
    /// Signed BC4: one channel, read as an `f32` from -1 to 1.
    Bc4Signed: 8, I8, 1, f32;
    /// BC5: two channels, read as `[f32; 2]` from 0 to 1.
    Bc5: 16, U8, 2, [f32; 2];
    /// Signed BC5: two channels, read as `[f32; 2]` from -1 to 1.
    Bc5Signed: 16, I8, 2, [f32; 2];
    /// BC6H: colour in half floats that are not negative, read as `[f32; 4]` with an alpha of 1.
    Bc6h: 16, F16, 4, [f32; 4];
    /// Signed BC6H: colour in half floats, read as `[f32; 4]` with an alpha of 1.
    Bc6hSigned: 16, F16, 4, [f32; 4];
    /// BC7: colour and alpha of high quality, read as `[f32; 4]`.
    Bc7: 16, U8, 4, [f32; 4];
}

impl Format {
    /// The stored elements that cover `size` texels: the same number, or blocks.
    #[inline]
    pub(crate) fn elements(self, size @ [width, height, depth]: Size) -> Size {
        match self.compression {
            Some(_) => [width.div_ceil(BLOCK_SIDE), height.div_ceil(BLOCK_SIDE), depth],
            None => size,
        }
    }
}
