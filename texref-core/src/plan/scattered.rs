//! Texels whose axes lie in memory in any order and direction, as those of a transposed `ndarray` do.

use texref_types::Size;

/// Where each scalar of a box lies in some memory. All are counted in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scattered {
    /// The first channel of the texel at the origin.
    pub start: usize,
    /// Along x, y and z.
    pub strides: [isize; 3],
    pub channel_stride: isize,
    pub scalar_bytes: usize,
}

impl Scattered {
    /// Whether each scalar of such a box lies within that many bytes.
    pub fn is_within(&self, bytes: usize, [width, height, depth]: Size, texel_bytes: usize) -> bool {
        let ([x, y, z], channels) = (self.strides, texel_bytes / self.scalar_bytes);
        let reaches = [(x, width), (y, height), (z, depth), (self.channel_stride, channels)]
            .map(|(stride, length)| stride as i128 * (length as i128 - 1));
        let end = |side: fn(i128, i128) -> i128| {
            self.start as i128 + reaches.iter().map(|&reach| side(reach, 0)).sum::<i128>()
        };
        end(i128::min) >= 0 && end(i128::max) + self.scalar_bytes as i128 <= bytes as i128
    }
}
