//! Block-compressed formats, whose stored element is a block of 4 × 4 texels.

use bytemuck::{Pod, Zeroable};

use crate::format::{Compression, Format};
use crate::rules::sampler::{Bytes, Floats, ReadFor};
use crate::sealed::{Sealed, holds};
use crate::vocabulary::{AsFloat, Color, PerBlock, Stored, Values};

/// A compressed block of 4 × 4 texels, such as [`Bc1`] or [`Bc7`]. The GPU decodes it at each fetch, and always
/// gives floats.
///
/// It stands where a texel type does, in a texture and in its array or mip chain. Extents and regions stay in
/// texels, while data is in blocks: row by row, with partial blocks at the right and bottom edges counted whole.
pub trait Block: Stored<Packing = PerBlock, Element: Color, Floats: Color> + Floats {}

macro_rules! blocks {
    ($($(#[$doc:meta])* $name:ident: $value:ty;)*) => {$(
        $(#[$doc])*
        ///
        /// See [`Block`].
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub [u8; Compression::$name.size()]);

        #[cfg(feature = "cudarc")]
        #[allow(unsafe_code)]
        const _: () = {
            // SAFETY: it is a transparent array of bytes.
            unsafe impl cudarc::driver::DeviceRepr for $name {}
            // SAFETY: as above.
            unsafe impl cudarc::driver::ValidAsZeroBits for $name {}
        };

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
        holds! {
            $name: Floats;
            AsFloat: ReadFor<$name>;
        }
    )*};
}
blocks! {
    /// BC1 (DXT1): colour with one bit of alpha, read as `[f32; 4]`.
    Bc1: [f32; 4];
    /// BC2 (DXT3): colour with four bits of alpha, read as `[f32; 4]`.
    Bc2: [f32; 4];
    /// BC3 (DXT5): colour with smooth alpha, read as `[f32; 4]`.
    Bc3: [f32; 4];
    /// BC4: one channel, read as an `f32` from 0 to 1.
    Bc4: f32;
    /// Signed BC4: one channel, read as an `f32` from -1 to 1.
    Bc4Signed: f32;
    /// BC5: two channels, read as `[f32; 2]` from 0 to 1.
    Bc5: [f32; 2];
    /// Signed BC5: two channels, read as `[f32; 2]` from -1 to 1.
    Bc5Signed: [f32; 2];
    /// BC6H: colour in half floats that are not negative, read as `[f32; 4]` with an alpha of 1.
    Bc6h: [f32; 4];
    /// Signed BC6H: colour in half floats, read as `[f32; 4]` with an alpha of 1.
    Bc6hSigned: [f32; 4];
    /// BC7: colour and alpha of high quality, read as `[f32; 4]`.
    Bc7: [f32; 4];
}

holds! {
    Bc1: Bytes;
    Bc2: Bytes;
    Bc3: Bytes;
    Bc7: Bytes;
}
