//! Cuts a box into parts that fit a buffer.

use std::array;
use std::ops::Range;

use texref_types::Size;

/// Part of a row, whole rows of one slice, or whole slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SubBox {
    pub origin: Size,
    pub size: Size,
}

impl SubBox {
    pub fn texels(&self) -> usize {
        self.size.iter().product()
    }
}

/// Parts that cover a box in the order of memory. The first is the largest.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    whole: Size,
    step: Size,
    /// Along each axis.
    counts: Size,
}

impl Split {
    pub fn new(whole @ [width, height, depth]: Size, max_texels: usize) -> Self {
        let rows = max_texels / width;
        let step = [max_texels.min(width), rows.clamp(1, height), (rows / height).clamp(1, depth)];
        Self { whole, step, counts: array::from_fn(|axis| whole[axis].div_ceil(step[axis])) }
    }

    pub fn count(self) -> usize {
        self.counts.iter().product()
    }

    /// They form boxes in groups of this many: the parts of a row, the rows of a slice, or all slices. Only the last
    /// of a group can be smaller than the first part.
    pub fn adjoining(self) -> usize {
        self.counts.into_iter().find(|&count| count > 1).unwrap_or(1)
    }

    /// The box that some parts of one group form.
    pub fn joined(self, parts: Range<usize>) -> SubBox {
        let [along_x, along_y, _] = self.counts;
        let place = |index: usize| [index % along_x, index / along_x % along_y, index / along_x / along_y];
        let (first, last) = (place(parts.start), place(parts.end - 1));
        let origin: Size = array::from_fn(|axis| first[axis] * self.step[axis]);
        let end = |axis: usize| self.whole[axis].min((last[axis] + 1) * self.step[axis]);
        SubBox { origin, size: array::from_fn(|axis| end(axis) - origin[axis]) }
    }

    pub fn iter(self) -> impl Iterator<Item = SubBox> + Send {
        (0..self.count()).map(move |index| self.joined(index..index + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::linear::Strides;

    #[test]
    fn parts_follow_each_other_in_memory_and_cover_the_box() {
        for _ in 0..2000 {
            let (whole, max_texels) = ([(); 3].map(|()| fastrand::usize(1..12)), fastrand::usize(1..400));
            let (strides, mut covered) = (Strides::packed(whole, 1), 0);
            for part in Split::new(whole, max_texels).iter() {
                assert!(part.texels() <= max_texels);
                assert_eq!(
                    (strides.offset(part.origin, 1), strides.span(part.size, 1)),
                    (covered, part.texels())
                );
                covered += part.texels();
            }
            assert_eq!(covered, whole.iter().product());
        }
    }

    #[test]
    fn parts_of_one_group_join_into_a_box_with_no_gap_between_their_cells() {
        for _ in 0..2000 {
            let parts = Split::new([(); 3].map(|()| fastrand::usize(1..12)), fastrand::usize(1..400));
            let (each, start): (Vec<_>, _) = (parts.iter().collect(), fastrand::usize(..parts.count()));
            let last = fastrand::usize(start..(start + 1).next_multiple_of(parts.adjoining()));
            let joined = parts.joined(start..last + 1);
            assert_eq!(joined.origin, each[start].origin);
            assert_eq!(joined.texels(), (last - start) * each[0].texels() + each[last].texels());
            assert_eq!(Strides::packed(parts.whole, 1).span(joined.size, 1), joined.texels());
        }
    }
}
