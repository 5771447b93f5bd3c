//! Turns RGB pixels into the texels that store them, and back.

use texref_types::Scalar;

/// How the linear side of a copy holds each texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// As it is stored.
    Texels,
    /// Without its last channel. A copy into storage sets that to the first bytes of `alpha`.
    Rgb { alpha: [u8; 4] },
}

impl Layout {
    pub fn with_alpha<Channel: Scalar>(opaque: Channel) -> Self {
        let mut alpha = [0; 4];
        alpha[..size_of::<Channel>()].copy_from_slice(bytemuck::bytes_of(&opaque));
        Self::Rgb { alpha }
    }

    /// The bytes that a stored texel takes in this layout.
    pub fn bytes(self, texel_bytes: usize) -> usize {
        if self == Self::Texels { texel_bytes } else { texel_bytes / 4 * 3 }
    }

    /// Turns a row in this layout into stored texels.
    pub fn pack(self, row: &[u8], texels: &mut [u8], texel_bytes: usize) {
        match (self, texel_bytes) {
            (Self::Texels, _) => texels.copy_from_slice(row),
            (Self::Rgb { alpha }, 4) => widen::<3, 4>(row, texels, alpha),
            (Self::Rgb { alpha }, 8) => widen::<6, 8>(row, texels, alpha),
            (Self::Rgb { alpha }, _) => widen::<12, 16>(row, texels, alpha),
        }
    }

    /// Turns stored texels into a row in this layout.
    pub fn unpack(self, texels: &[u8], row: &mut [u8], texel_bytes: usize) {
        match (self, texel_bytes) {
            (Self::Texels, _) => row.copy_from_slice(texels),
            (Self::Rgb { .. }, 4) => narrow::<3, 4>(texels, row),
            (Self::Rgb { .. }, 8) => narrow::<6, 8>(texels, row),
            (Self::Rgb { .. }, _) => narrow::<12, 16>(texels, row),
        }
    }
}

/// With these targets' shuffles, the compiler vectorizes the loop.
#[multiversion::multiversion(targets("x86_64+avx2", "x86_64+ssse3"))]
fn widen<const RGB: usize, const RGBA: usize>(row: &[u8], texels: &mut [u8], alpha: [u8; 4]) {
    for (pixel, texel) in row.as_chunks::<RGB>().0.iter().zip(texels.as_chunks_mut::<RGBA>().0) {
        *texel = std::array::from_fn(|byte| if byte < RGB { pixel[byte] } else { alpha[byte - RGB] });
    }
}

#[multiversion::multiversion(targets("x86_64+avx2", "x86_64+ssse3"))]
fn narrow<const RGB: usize, const RGBA: usize>(texels: &[u8], row: &mut [u8]) {
    for (texel, pixel) in texels.as_chunks::<RGBA>().0.iter().zip(row.as_chunks_mut::<RGB>().0) {
        *pixel = std::array::from_fn(|byte| texel[byte]);
    }
}
