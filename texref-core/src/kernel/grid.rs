//! A launch's configuration, from the extent that it works on.

use cudarc::driver::LaunchConfig;

/// An extent that a grid can cover: `[usize; N]` with one to three axes.
///
/// Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "a grid cannot cover `{Self}`",
    label = "not an extent",
    note = "give `[width]`, `[width, height]` or `[width, height, depth]`, each a `usize`"
)]
pub trait GridExtent: Copy {
    #[doc(hidden)]
    const BLOCK: UsualBlock<Self>;
    #[doc(hidden)]
    fn axes(self) -> [usize; 3];
}

/// Closes the trait, because no other crate can name it.
pub struct UsualBlock<E>(E);

macro_rules! extents {
    ($($axes:literal => $block:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl GridExtent for [usize; $axes] {
            const BLOCK: UsualBlock<Self> = UsualBlock($block);
            fn axes(self) -> [usize; 3] {
                std::array::from_fn(|axis| self.get(axis).copied().unwrap_or(1))
            }
        }
    )*};
}
extents! { 1 => [256]; 2 => [16, 16]; 3 => [8, 8, 4]; }

/// A thread for each texel of `extent`, in blocks of 256, 16 × 16 or 8 × 8 × 4.
///
/// The last blocks may reach past the extent, so the kernel must compare its indices with it. Layers are an axis like
/// any other, and a cube's faces are `[size, size, 6]`.
///
/// ```
/// let config = texref_core::covering([100, 30]);
/// assert_eq!((config.grid_dim, config.block_dim), ((7, 2, 1), (16, 16, 1)));
/// ```
pub fn covering<E: GridExtent>(extent: E) -> LaunchConfig {
    covering_with(extent, E::BLOCK.0)
}

/// Like [`covering`], in blocks of that size.
///
/// Nothing wraps around: for an empty extent or block, or one that is too large, the launch gives
/// [`Error::LaunchConfig`](crate::Error::LaunchConfig).
pub fn covering_with<E: GridExtent>(extent: E, block: E) -> LaunchConfig {
    let (extent, block) = (extent.axes(), block.axes());
    let grid = std::array::from_fn(|axis| extent[axis].div_ceil(block[axis].max(1)));
    let dimensions = |axes: [usize; 3]| axes.map(|length| u32::try_from(length).unwrap_or(u32::MAX)).into();
    LaunchConfig { grid_dim: dimensions(grid), block_dim: dimensions(block), shared_mem_bytes: 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_covers_its_extent_with_no_spare_block() {
        assert_eq!([256, 257].map(|width| covering([width]).grid_dim), [(1, 1, 1), (2, 1, 1)]);
        assert_eq!(covering([9, 8, 5]).grid_dim, (2, 1, 2));
        let config = covering_with([640, 481], [32, 8]);
        assert_eq!((config.grid_dim, config.block_dim), ((20, 61, 1), (32, 8, 1)));
    }

    #[test]
    fn what_no_grid_covers_stays_invalid() {
        assert_eq!(covering([0, 5]).grid_dim.0, 0);
        assert_eq!(covering_with([5], [0]).block_dim.0, 0);
        assert_eq!(covering([(1 << 40) + 1]).grid_dim.0, u32::MAX);
    }
}
