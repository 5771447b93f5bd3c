//! Cuts a box into blocks that fit a buffer.

use std::array;
use std::ops::Range;

use crate::check::linear::Strides;
use crate::vocabulary::Size;

/// Part of a row, whole rows of one slice, or whole slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Block {
    pub origin: Size,
    pub size: Size,
}

impl Block {
    pub fn texels(&self) -> usize {
        self.size.iter().product()
    }

    /// The bytes from its first texel to the end of its last.
    pub fn span(&self, strides: Strides, texel_bytes: usize) -> usize {
        strides.offset(self.size.map(|length| length - 1), texel_bytes) + texel_bytes
    }
}

/// Blocks that cover a box in the order of memory. The first is the largest.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    whole: Size,
    step: Size,
    /// Along each axis.
    counts: Size,
}

impl Blocks {
    pub fn new(whole @ [width, height, depth]: Size, max_texels: usize) -> Self {
        let rows = max_texels / width;
        let step = [max_texels.min(width), rows.clamp(1, height), (rows / height).clamp(1, depth)];
        Self { whole, step, counts: array::from_fn(|axis| whole[axis].div_ceil(step[axis])) }
    }

    pub fn count(self) -> usize {
        self.counts.iter().product()
    }

    /// They form boxes in groups of this many: the parts of a row, the rows of a slice, or all slices. Only the last
    /// of a group can be smaller than the first block.
    pub fn adjoining(self) -> usize {
        self.counts.into_iter().find(|&count| count > 1).unwrap_or(1)
    }

    /// The box that some blocks of one group form.
    pub fn joined(self, blocks: Range<usize>) -> Block {
        let [along_x, along_y, _] = self.counts;
        let place = |index: usize| [index % along_x, index / along_x % along_y, index / along_x / along_y];
        let (first, last) = (place(blocks.start), place(blocks.end - 1));
        let origin: Size = array::from_fn(|axis| first[axis] * self.step[axis]);
        let end = |axis: usize| self.whole[axis].min((last[axis] + 1) * self.step[axis]);
        Block { origin, size: array::from_fn(|axis| end(axis) - origin[axis]) }
    }

    pub fn iter(self) -> impl Iterator<Item = Block> + Send {
        (0..self.count()).map(move |index| self.joined(index..index + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_follow_each_other_in_memory_and_cover_the_box() {
        for _ in 0..2000 {
            let (whole, max_texels) = ([(); 3].map(|()| fastrand::usize(1..12)), fastrand::usize(1..400));
            let (strides, mut covered) = (Strides::packed(whole, 1), 0);
            for block in Blocks::new(whole, max_texels).iter() {
                assert!(block.texels() <= max_texels);
                assert_eq!(
                    (strides.offset(block.origin, 1), block.span(strides, 1)),
                    (covered, block.texels())
                );
                covered += block.texels();
            }
            assert_eq!(covered, whole.iter().product());
        }
    }

    #[test]
    fn blocks_of_one_group_join_into_a_box_with_no_gap_between_their_cells() {
        for _ in 0..2000 {
            let blocks = Blocks::new([(); 3].map(|()| fastrand::usize(1..12)), fastrand::usize(1..400));
            let (each, start): (Vec<_>, _) = (blocks.iter().collect(), fastrand::usize(..blocks.count()));
            let last = fastrand::usize(start..(start + 1).next_multiple_of(blocks.adjoining()));
            let joined = blocks.joined(start..last + 1);
            assert_eq!(joined.origin, each[start].origin);
            assert_eq!(joined.texels(), (last - start) * each[0].texels() + each[last].texels());
            assert_eq!(joined.span(Strides::packed(blocks.whole, 1), 1), joined.texels());
        }
    }
}
