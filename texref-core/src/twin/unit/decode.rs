//! Blocks and packed texels as the plain texels that the hardware filters in their place. They are decoded once, when
//! a twin is made, so a fetch costs what any other does.

use std::borrow::Cow;

use bytemuck::Pod;
use texref_types::{BLOCK_SIDE, Compression, Format, Rgb10A2, ScalarKind, Size};

use super::blocks;

/// The format of what [`level`] gives.
#[inline(always)]
pub(crate) fn format(stored: Format) -> Format {
    let scalar = match stored.compression() {
        Some(Compression::Bc4 | Compression::Bc5) => ScalarKind::U16,
        Some(Compression::Bc4Signed | Compression::Bc5Signed) => ScalarKind::I16,
        _ => stored.scalar(),
    };
    Format::new(scalar, stored.channels())
}

/// The texels of a level, which has the bytes that its size needs.
pub(crate) fn level(stored: Format, size: Size, bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    use Compression::*;

    if stored == Format::of::<Rgb10A2>() {
        return bytes.as_chunks::<4>().0.iter().flat_map(|&texel| widen(bytemuck::cast(texel))).collect();
    }
    let Some(compression) = stored.compression() else { return bytes };
    let signed = matches!(compression, Bc4Signed | Bc5Signed | Bc6hSigned);
    Cow::Owned(match compression {
        Bc1 => from_blocks(&bytes, size, blocks::bc1),
        Bc2 => from_blocks(&bytes, size, blocks::bc2),
        Bc3 => from_blocks(&bytes, size, blocks::bc3),
        Bc4 | Bc4Signed => from_blocks(&bytes, size, |block| blocks::bc4(block, signed)),
        Bc5 | Bc5Signed => from_blocks(&bytes, size, |block| blocks::bc5(block, signed)),
        Bc6h | Bc6hSigned => from_blocks(&bytes, size, |block| blocks::bc6h(block, signed)),
        Bc7 => from_blocks(&bytes, size, blocks::bc7),
        _ => unreachable!("the recorded cases have every format"),
    })
}

/// The bytes of four 16-bit channels, each of which repeats the bits of the stored one.
fn widen(texel: Rgb10A2) -> [u8; 8] {
    let [colors @ .., alpha] = texel.unpack();
    let [red, green, blue] = colors.map(|color| color << 6 | color >> 4);
    bytemuck::cast([red, green, blue, alpha * 0x5555])
}

/// Decodes each block, and leaves out the texels that lie past an edge.
fn from_blocks<const BYTES: usize, T: Pod>(
    bytes: &[u8],
    [width, height, depth]: Size,
    decode: impl Fn(&[u8; BYTES]) -> [T; BLOCK_SIDE * BLOCK_SIDE],
) -> Vec<u8> {
    let row_bytes = width * size_of::<T>();
    let mut texels = vec![0; row_bytes * height * depth];
    let bands =
        texels.chunks_mut(row_bytes * height).flat_map(|slice| slice.chunks_mut(row_bytes * BLOCK_SIDE));
    for (band, blocks) in bands.zip(bytes.as_chunks().0.chunks(width.div_ceil(BLOCK_SIDE))) {
        for (x, block) in (0..width).step_by(BLOCK_SIDE).zip(blocks) {
            for (row, decoded) in band.chunks_mut(row_bytes).zip(decode(block).chunks(BLOCK_SIDE)) {
                let inside = bytemuck::cast_slice(&decoded[..BLOCK_SIDE.min(width - x)]);
                row[x * size_of::<T>()..][..inside.len()].copy_from_slice(inside);
            }
        }
    }
    texels
}
