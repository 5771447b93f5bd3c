//! Groups the levels of a mip chain into launches.
//!
//! A block makes one tile of a pass's last level, and all of the earlier levels that this tile depends on. Above
//! an odd extent it depends on one texel more, so neighbouring blocks repeat some work.

use std::array;

use texref_types::{ShapeKind, Size};

pub(crate) const MAX_LEVELS: usize = 8;
/// A block's tile of the first level keeps its threads busy, and has enough texels for several levels.
const MIN_TILE_BYTES: usize = 4 << 10;
const MIN_TILE_TEXELS: usize = 1024;
/// With the later levels, at most as much again, this fits the 48 KiB of shared memory that every device has.
pub(crate) const MAX_TILE_BYTES: usize = 22 << 10;
/// Another launch costs about as much as making this many texels again.
const FREE_TEXELS: usize = 256 << 10;

/// One launch, which makes `count` levels from level `source`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    shape: ShapeKind,
    pub source: usize,
    source_size: Size,
    pub count: usize,
    /// What each block makes of the last level.
    tile: Size,
}

impl Pass {
    /// The size of the level that lies `depth` below the source.
    pub fn size(&self, depth: usize) -> Size {
        self.shape.level_size(self.source_size, depth)
    }

    /// From one block's tile to the next, at that depth.
    pub fn step(&self, depth: usize) -> Size {
        array::from_fn(
            |axis| if axis < self.shape.rank() { self.tile[axis] << (self.count - depth) } else { 1 },
        )
    }

    /// The extent of a tile at that depth.
    pub fn span(&self, depth: usize) -> Size {
        (depth..=self.count).rev().fold(self.tile, |below, depth| {
            let size = self.size(depth);
            array::from_fn(|axis| match axis < self.shape.rank() && depth < self.count {
                true => (2 * below[axis] + size[axis] % 2).min(size[axis]),
                false => below[axis].min(size[axis]),
            })
        })
    }

    pub fn blocks(&self) -> Size {
        let last = self.size(self.count);
        array::from_fn(|axis| last[axis].div_ceil(self.tile[axis]))
    }

    fn tile_texels(&self) -> usize {
        self.span(1).iter().product()
    }

    /// Doubles the tile's shortest axis, x first, while it has fewer texels than `wanted` and fits `limit`.
    fn grown(mut self, wanted: usize, limit: usize) -> Self {
        while self.tile_texels() * 3 / 2 <= wanted {
            let (blocks, span) = (self.blocks(), self.span(1));
            let split_axes = (0..self.shape.rank()).filter(|&axis| blocks[axis] > 1);
            let Some(axis) = split_axes.min_by_key(|&axis| span[axis]) else { break };
            let mut larger = self;
            larger.tile[axis] *= 2;
            if larger.tile_texels() > limit {
                break;
            }
            self = larger;
        }
        self
    }
}

/// The launches that make levels `1..levels`.
pub(crate) fn passes(
    shape: ShapeKind,
    base: Size,
    levels: usize,
    texel_bytes: usize,
) -> impl Iterator<Item = Pass> {
    let next = move |source: usize| {
        let source_size = shape.level_size(base, source);
        let texels: usize = shape.level_size(source_size, 1).iter().product();
        let wanted = (MIN_TILE_BYTES / texel_bytes).max(MIN_TILE_TEXELS);
        // One block may take more if that ends the chain.
        let limit = if texels * texel_bytes <= MAX_TILE_BYTES {
            texels
        } else {
            (2 * wanted).min(MAX_TILE_BYTES / texel_bytes)
        };
        let candidates = (1..=MAX_LEVELS.min(levels - 1 - source)).rev();
        let mut candidates = candidates
            .map(|count| Pass { shape, source, source_size, count, tile: [1; 3] }.grown(wanted, limit));
        candidates.find(|pass| {
            let made = pass.tile_texels() * pass.blocks().iter().product::<usize>();
            pass.count == 1 || (pass.tile_texels() <= limit && made <= texels + texels / 4 + FREE_TEXELS)
        })
    };
    std::iter::successors(next(0), move |pass| next(pass.source + pass.count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(shape: ShapeKind, size: Size) -> Vec<usize> {
        passes(shape, size, shape.full_levels(size), 4).map(|pass| pass.count).collect()
    }

    #[test]
    fn common_chains_take_few_launches() {
        assert_eq!(counts(ShapeKind::D2, [1, 1, 1]), []);
        assert_eq!(counts(ShapeKind::Cube, [64, 64, 6]), [6]);
        assert_eq!(counts(ShapeKind::D2, [1024, 1024, 1]).len(), 2);
        assert_eq!(counts(ShapeKind::D2, [1920, 1080, 1]).len(), 2);
        assert_eq!(counts(ShapeKind::D2, [4096, 4096, 1]).len(), 2);
    }

    #[test]
    fn tiles_cover_each_level_and_hold_what_the_next_reads() {
        for _ in 0..3000 {
            let shape = [ShapeKind::D1Layered, ShapeKind::D2Layered, ShapeKind::D3][fastrand::usize(0..3)];
            let size = shape.size(&[(); 3].map(|()| fastrand::usize(1..=1 << fastrand::usize(0..15))));
            let (levels, texel_bytes) =
                (fastrand::usize(1..=shape.full_levels(size)), 1 << fastrand::usize(0..5));
            let mut made = 0;
            for pass in passes(shape, size, levels, texel_bytes) {
                assert_eq!(pass.source, made);
                made += pass.count;
                assert!(pass.tile_texels() * texel_bytes <= MAX_TILE_BYTES, "{pass:?}");
                for (depth, axis) in (1..=pass.count).flat_map(|depth| (0..3).map(move |axis| (depth, axis)))
                {
                    let [size, step, span] =
                        [pass.size(depth), pass.step(depth), pass.span(depth)].map(|of| of[axis]);
                    let blocks = pass.blocks()[axis];
                    assert!((blocks - 1) * step + span >= size && (blocks == 1 || span >= step), "{pass:?}");
                    if depth < pass.count && axis < shape.rank() {
                        assert!(span >= size.min(2 * pass.span(depth + 1)[axis] + size % 2), "{pass:?}");
                    }
                }
            }
            assert_eq!(made, levels - 1);
        }
    }
}
