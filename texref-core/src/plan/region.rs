//! Whether a region or a level lies in its storage.

use texref_types::{Axis, BLOCK_SIDE, Format, ShapeKind, Size};

use super::extent;
use crate::error::{Error, Result};

/// Refuses a region that is empty or reaches outside `whole`.
pub(crate) fn inside(shape: ShapeKind, origin: Size, size: Size, whole: Size) -> Result<()> {
    extent::nonempty(shape, size)?;
    for (index, axis) in shape.size_axes().into_iter().enumerate() {
        let (origin, extent, limit) = (origin[index], size[index], whole[index]);
        if origin.checked_add(extent).is_none_or(|end| end > limit) {
            return Err(Error::RegionOutside { axis, origin, extent, limit });
        }
    }
    Ok(())
}

/// Refuses a region inside `whole` that cuts through a compressed block.
pub(crate) fn whole_blocks(format: Format, origin: Size, size: Size, whole: Size) -> Result<()> {
    for (index, axis) in [Axis::Width, Axis::Height].into_iter().enumerate() {
        let (start, end) = (origin[index], origin[index] + size[index]);
        let aligned =
            start.is_multiple_of(BLOCK_SIDE) && (end.is_multiple_of(BLOCK_SIDE) || end == whole[index]);
        if format.compression().is_some() && !aligned {
            return Err(Error::PartialBlock { axis, start, end, format });
        }
    }
    Ok(())
}

/// Refuses a copy between different extents.
#[inline]
pub(crate) fn same_size(from: Size, to: Size) -> Result<()> {
    if from == to { Ok(()) } else { Err(Error::ExtentMismatch { from, to }) }
}

/// Refuses a level that a chain of `levels` lacks.
pub(crate) fn level(level: usize, levels: usize) -> Result<()> {
    if level < levels { Ok(()) } else { Err(Error::NoSuchLevel { level, levels }) }
}

/// Refuses anything but two different levels of the chain.
pub(crate) fn level_pair(read: usize, write: usize, levels: usize) -> Result<()> {
    level(read.max(write), levels)?;
    if read == write { Err(Error::SameLevel { level: read }) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use texref_types::{Compression, Texel};

    use super::*;

    #[test]
    fn a_region_must_lie_inside_and_hold_something() {
        let check = |origin, size| inside(ShapeKind::D2Layered, origin, size, [6, 5, 4]);
        assert_eq!(check([3, 3, 2], [3, 2, 2]), Ok(()));
        assert_eq!(
            check([3, 3, 3], [3, 2, 2]),
            Err(Error::RegionOutside { axis: Axis::Layers, origin: 3, extent: 2, limit: 4 })
        );
        assert!(matches!(
            check([usize::MAX, 0, 0], [2, 1, 1]),
            Err(Error::RegionOutside { axis: Axis::Width, .. })
        ));
        assert_eq!(check([0; 3], [1, 0, 1]), Err(Error::EmptyExtent { axis: Axis::Height }));
    }

    #[test]
    fn a_compressed_region_ends_on_a_block_or_at_the_edge() {
        let format = Compression::Bc7.format();
        let check = |origin, size| whole_blocks(format, origin, size, [10, 6, 3]);
        assert_eq!(check([4, 0, 1], [6, 4, 1]), Ok(()));
        assert_eq!(format.elements([6, 4, 1]), [2, 1, 1]);
        assert_eq!(
            check([2, 0, 0], [2, 4, 1]),
            Err(Error::PartialBlock { axis: Axis::Width, start: 2, end: 4, format })
        );
        assert_eq!(
            check([0; 3], [4, 5, 1]),
            Err(Error::PartialBlock { axis: Axis::Height, start: 0, end: 5, format })
        );
        assert_eq!(whole_blocks(u8::FORMAT, [1; 3], [1; 3], [10, 6, 3]), Ok(()));
    }

    #[test]
    fn equal_counts_in_another_shape_do_not_copy() {
        assert_eq!(
            same_size([3, 2, 1], [2, 3, 1]),
            Err(Error::ExtentMismatch { from: [3, 2, 1], to: [2, 3, 1] })
        );
    }

    #[test]
    fn split_levels_exist_and_differ() {
        assert_eq!(level_pair(2, 0, 3), Ok(()));
        assert_eq!(level_pair(0, 3, 3), Err(Error::NoSuchLevel { level: 3, levels: 3 }));
        assert_eq!(level_pair(1, 1, 3), Err(Error::SameLevel { level: 1 }));
    }
}
