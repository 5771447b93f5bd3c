//! What an allocation asks of the driver, which is also what makes memory fit for another allocation.

use texref_types::{ShapeKind, Size};

use super::extent::ArrayPlan;

/// The driver gives anything over half of this whole pages of this size.
const PAGE_BYTES: usize = 2 << 20;
const PITCH_BYTES: usize = 512;
/// The least and the most of bytes, rows and slices that a tile of an array has. Each side is a power of two.
const TILE: [(usize, usize); 3] = [(64, 64), (8, 128), (1, 32)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MemoryRequest {
    /// An array or a mip chain.
    Array(ArrayPlan),
    /// Rows at a pitch of the driver's choice.
    Pitched { row_bytes: usize, rows: usize },
    /// A box of bytes with no padding.
    Packed(Size),
}

impl MemoryRequest {
    /// About what it takes of the device's memory, if the driver has granted it. The driver does not say.
    pub fn footprint(&self) -> usize {
        let bytes = match *self {
            Self::Array(ArrayPlan { format, shape, size, levels, .. }) => (0..levels.unwrap_or(1))
                .map(|level| tiled(shape, format.elements(shape.level_size(size, level)), format.size()))
                .sum(),
            Self::Pitched { row_bytes, rows } => row_bytes.next_multiple_of(PITCH_BYTES) * rows,
            Self::Packed(size) => size.iter().product(),
        };
        if bytes > PAGE_BYTES / 2 { bytes.next_multiple_of(PAGE_BYTES) } else { bytes.next_power_of_two() }
    }
}

fn tiled(shape: ShapeKind, [width, height, depth]: Size, texel_bytes: usize) -> usize {
    let padded =
        |length: usize, (least, most)| length.next_multiple_of(length.next_power_of_two().clamp(least, most));
    let slices = if shape == ShapeKind::D3 { padded(depth, TILE[2]) } else { depth };
    padded(width * texel_bytes, TILE[0]) * padded(height, TILE[1]) * slices
}
