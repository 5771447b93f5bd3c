//! Whether storage of a given size can exist.

use texref_types::{Format, ShapeKind, Size, UsageFlags};

use super::limits::Limits;
use crate::error::{Error, Result};

/// An array or mip chain to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ArrayPlan {
    pub format: Format,
    pub shape: ShapeKind,
    pub size: Size,
    pub usage: UsageFlags,
    /// `None` for a plain array.
    pub levels: Option<usize>,
}

/// Refuses a size with an empty axis.
pub(crate) fn nonempty(shape: ShapeKind, size: Size) -> Result<()> {
    match size.iter().position(|&length| length == 0) {
        Some(axis) => Err(Error::EmptyExtent { axis: shape.size_axes()[axis] }),
        None => Ok(()),
    }
}

/// The bytes of `size` packed texels.
#[inline]
pub(crate) fn packed_bytes(size: Size, texel_bytes: usize) -> Result<usize> {
    size.into_iter()
        .try_fold(texel_bytes, usize::checked_mul)
        .filter(|&bytes| isize::try_from(bytes).is_ok())
        .ok_or(Error::SizeOverflow { size })
}

/// Refuses a size that passes `limit` on some axis.
pub(crate) fn within(shape: ShapeKind, storage: &'static str, size: Size, limit: Size) -> Result<()> {
    let Some(index) = (0..3).find(|&index| size[index] > limit[index]) else { return Ok(()) };
    let axis = shape.size_axes()[index];
    Err(Error::ExtentTooLarge {
        shape,
        storage,
        axis,
        value: size[index],
        limit: limit[index],
        unit: axis.unit(),
    })
}

/// Refuses an array that the device cannot make, or would make differently.
pub(crate) fn array(plan: &ArrayPlan, limits: &Limits) -> Result<()> {
    let &ArrayPlan { format, shape, size, usage, levels } = plan;
    nonempty(shape, size)?;
    let storage = if levels.is_some() { "mip chain" } else { "array" };
    let limit = match shape {
        ShapeKind::D1 if levels.is_some() => limits.mipmapped_1d,
        ShapeKind::D2 if levels.is_some() => limits.mipmapped_2d,
        ShapeKind::D3 if within(shape, storage, size, limits.alternate_3d).is_ok() => limits.alternate_3d,
        _ => limits.texture(shape),
    };
    // A usage's limits are the tighter ones, so they are the ones to report.
    if usage.load_store {
        within(shape, "array with the `LoadStore` usage", size, limits.surface(shape))?;
    }
    if usage.gather {
        within(shape, "array with the `Gather` usage", size, limits.gather)?;
    }
    within(shape, storage, size, limit)?;
    packed_bytes(size, format.size())?;
    levels.map_or(Ok(()), |levels| level_count(shape, size, levels))
}

/// Refuses a mip chain with no level, or with more than its size has.
pub(crate) fn level_count(shape: ShapeKind, size: Size, value: usize) -> Result<()> {
    let limit = shape.full_levels(size);
    if (1..=limit).contains(&value) { Ok(()) } else { Err(Error::LevelCount { value, limit }) }
}

/// Refuses an extent that a texture over pitched memory cannot have.
pub(crate) fn pitched(size: Size, limits: &Limits) -> Result<()> {
    nonempty(ShapeKind::D2, size)?;
    within(ShapeKind::D2, "pitched memory", size, limits.pitched)
}

#[cfg(test)]
mod tests {
    use texref_types::{Axis, Gather, LoadStore, ShapeKind::*, Texel, Usage};

    use super::*;

    fn check(shape: ShapeKind, extent: &[usize], usage: UsageFlags, levels: Option<usize>) -> Result<()> {
        array(
            &ArrayPlan { format: f32::FORMAT, shape, size: shape.size(extent), usage, levels },
            &Limits::typical(),
        )
    }

    fn plain(shape: ShapeKind, extent: &[usize]) -> Result<()> {
        check(shape, extent, UsageFlags::default(), None)
    }

    fn excess(result: Result<()>) -> (Axis, usize, usize) {
        match result {
            Err(Error::ExtentTooLarge { axis, value, limit, .. }) => (axis, value, limit),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_empty_axis_is_named() {
        assert_eq!(plain(D2, &[0, 4]), Err(Error::EmptyExtent { axis: Axis::Width }));
        assert_eq!(plain(D3, &[4, 0, 4]), Err(Error::EmptyExtent { axis: Axis::Height }));
        assert_eq!(plain(D1Layered, &[4, 0]), Err(Error::EmptyExtent { axis: Axis::Layers }));
        assert_eq!(pitched([4, 0, 1], &Limits::typical()), Err(Error::EmptyExtent { axis: Axis::Height }));
    }

    #[test]
    fn an_axis_over_its_limit_is_not_taken_for_lack_of_memory() {
        assert_eq!(
            plain(D3, &[1, 16385, 1]).unwrap_err().to_string(),
            "the height of this D3 array is 16385 texels, but the limit is 16384; split the data"
        );
        assert_eq!(excess(plain(D2Layered, &[4, 4, 2049])), (Axis::Layers, 2049, 2048));
        assert_eq!(excess(plain(CubeLayered, &[4, 342])), (Axis::Faces, 2052, 2046));
        assert_eq!(excess(plain(CubeLayered, &[4, usize::MAX])), (Axis::Faces, usize::MAX, 2046));
        assert_eq!(excess(pitched([4, 65001, 1], &Limits::typical())), (Axis::Height, 65001, 65000));
    }

    #[test]
    fn limits_count_texels_and_include_the_limit() {
        assert_eq!(plain(D2Layered, &[7500, 7500, 2]), Ok(()));
        assert_eq!(plain(D2, &[131072, 65536]), Ok(()));
        assert_eq!(plain(CubeLayered, &[4, 341]), Ok(()));
    }

    #[test]
    fn a_volume_fits_wholly_in_either_limit() {
        assert_eq!(plain(D3, &[8192, 1, 32768]), Ok(()));
        assert_eq!(excess(plain(D3, &[8193, 1, 32768])), (Axis::Depth, 32768, 16384));
    }

    #[test]
    fn usage_and_mipmaps_bring_their_own_limits() {
        let (load_store, gather) = (LoadStore::FLAGS, Gather::FLAGS);
        assert_eq!(plain(D1, &[32769]), Ok(()));
        assert_eq!(excess(check(D1, &[32769], load_store, None)), (Axis::Width, 32769, 32768));
        assert_eq!(excess(check(D2, &[1, 32769], gather, None)), (Axis::Height, 32769, 32768));
        assert_eq!(
            excess(check(D2, &[32769, 1], UsageFlags::default(), Some(1))),
            (Axis::Width, 32769, 32768)
        );
    }

    #[test]
    fn a_level_count_is_never_cut_silently() {
        let chain =
            |shape, extent: &[usize], levels| check(shape, extent, UsageFlags::default(), Some(levels));
        assert_eq!(chain(D2, &[4, 4], 3), Ok(()));
        assert_eq!(chain(D2, &[4, 4], 9), Err(Error::LevelCount { value: 9, limit: 3 }));
        assert_eq!(chain(D2, &[4, 4], 0), Err(Error::LevelCount { value: 0, limit: 3 }));
        assert_eq!(chain(D2Layered, &[4, 4, 64], 4), Err(Error::LevelCount { value: 4, limit: 3 }));
        assert_eq!(chain(D3, &[4, 4, 64], 7), Ok(()));
    }

    #[test]
    fn a_size_that_overflows_is_refused() {
        let size = [1 << 31, 1 << 31, 2];
        assert_eq!(packed_bytes(size, 1), Err(Error::SizeOverflow { size }));
        assert_eq!(packed_bytes(size, 16), Err(Error::SizeOverflow { size }));
        assert_eq!(packed_bytes([3, 5, 7], 2), Ok(210));
    }
}
