//! Lays out the work of one launch of the mip kernel.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::LaunchConfig;

use super::mip_passes::{MAX_LEVELS, MAX_TILE_BYTES, Pass};
use super::route::CHUNK;
use texref_types::Size;

/// The bytes that one chunk shrinks to in the next mip level. A thread makes such a group of texels at once.
pub(crate) const GROUP: usize = CHUNK / 2;
/// In a smaller tile every texel has a thread, and those finish sooner.
const MIN_GROUPED_TEXELS: usize = 128;
/// The least and the most in a block, where the tile has work for them.
const MIN_THREADS: usize = 128;
const MAX_THREADS: usize = 1024;
const WARP: usize = 32;
/// About what a large GPU runs at once, with the registers that odd extents need.
const RESIDENT_THREADS: usize = 128 << 10;

// mipmaps.cu explains the fields.

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Divisor {
    value: u32,
    reciprocal: u32,
}

impl Divisor {
    fn new(value: usize) -> Self {
        Self { value: value as u32, reciprocal: (1_u32 << 31).div_ceil(value.max(1) as u32) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Items {
    in_row: Divisor,
    count: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Level {
    surface: u64,
    size: [u32; 3],
    step: [u32; 3],
    tile_height: Divisor,
    tile_width: u32,
    grouped_width: u32,
    groups: Items,
    singles: Items,
    shared_offset: u32,
    shared_pitch: u32,
    threads: u32,
    is_even: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    levels: [Level; MAX_LEVELS + 1],
    count: u64,
}

// mipmaps.cu asserts the same.
static_assertions::assert_eq_size!(Job, [u8; 800]);

impl Job {
    /// Gives it the surfaces of its source level and of those below.
    pub fn with_surfaces(mut self, surfaces: &[u64]) -> Self {
        self.levels.iter_mut().zip(surfaces).for_each(|(level, &surface)| level.surface = surface);
        self
    }

    /// Whether every level that it reads has even extents.
    pub fn is_all_even(&self) -> bool {
        self.levels[..self.count as usize].iter().all(|level| level.is_even == 1)
    }
}

/// A pass's job, without its surfaces.
pub(crate) fn job_for(
    pass: &Pass,
    rank: usize,
    texel_bytes: usize,
    may_be_wide: bool,
) -> (Job, LaunchConfig) {
    let is_even = |size: Size| size[..rank].iter().all(|length| length.is_multiple_of(2));
    let narrow = |size: Size| size.map(|length| length as u32);
    let (group_texels, blocks) = (GROUP / texel_bytes, pass.blocks());

    let mut job = Job { count: pass.count as u64, ..Job::zeroed() };
    (job.levels[0].size, job.levels[0].is_even) = (narrow(pass.size(0)), is_even(pass.size(0)).into());
    let mut shared_bytes = 0;
    for depth in 1..=pass.count {
        let (above, size, [mut width, height, slices]) =
            (pass.size(depth - 1), pass.size(depth), pass.span(depth));
        let (step, lines) = (pass.step(depth), height * slices);
        let is_whole = |texels: usize| texels.is_multiple_of(group_texels);
        // Only the first level is worth the code for odd extents, and for texels left over after its groups.
        let is_simple =
            is_even(above) && is_whole(size[0]) && is_whole(width) && width * lines >= MIN_GROUPED_TEXELS;
        let is_grouped = may_be_wide
            && texel_bytes <= GROUP
            && above[0] > 1
            && (blocks[0] == 1 || is_whole(step[0]))
            && if depth == 1 {
                width.next_multiple_of(group_texels) * lines * texel_bytes <= MAX_TILE_BYTES
            } else {
                is_simple
            };
        let (mut grouped_width, mut groups, mut singles) = (0, 0, width);
        if is_grouped {
            (groups, singles) = (width.div_ceil(group_texels), size[0] % group_texels);
            (grouped_width, width) = (size[0] - singles, groups * group_texels);
        }
        let items = |in_row| Items { in_row: Divisor::new(in_row), count: (in_row * lines) as u32 };
        let pitch = width * texel_bytes;
        job.levels[depth] = Level {
            surface: 0,
            size: narrow(size),
            step: narrow(step),
            tile_height: Divisor::new(height),
            tile_width: width as u32,
            grouped_width: grouped_width as u32,
            groups: items(groups),
            singles: items(singles),
            shared_offset: shared_bytes as u32,
            shared_pitch: pitch as u32,
            threads: 0,
            is_even: is_even(size).into(),
        };
        let threads = (groups.max(singles) * lines).next_multiple_of(WARP) as u32;
        job.levels[1..=depth].iter_mut().for_each(|level| level.threads = level.threads.max(threads));
        shared_bytes += (pitch * lines).next_multiple_of(CHUNK);
    }
    // Large blocks finish soonest, but most of their threads idle through the later levels.
    let room = (RESIDENT_THREADS / blocks.iter().product::<usize>()).clamp(MIN_THREADS, MAX_THREADS);
    let block_dim = (job.levels[1].threads.min(1 << room.ilog2()), 1, 1);
    (job, LaunchConfig { grid_dim: narrow(blocks).into(), block_dim, shared_mem_bytes: shared_bytes as u32 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::mip_passes::passes;
    use texref_types::ShapeKind;

    #[test]
    fn every_job_fits_any_device() {
        for _ in 0..20_000 {
            let shape = [ShapeKind::D1, ShapeKind::D2, ShapeKind::D3][fastrand::usize(0..3)];
            let length = || fastrand::usize(1..=1 << fastrand::usize(0..9)) << fastrand::usize(0..7);
            let size = shape.size(&[length(), length(), length()][..shape.rank()]);
            let texel_bytes = 1 << fastrand::usize(0..5);
            for pass in passes(shape, size, shape.full_levels(size), texel_bytes) {
                let (job, config) = job_for(&pass, shape.rank(), texel_bytes, true);
                for pair in job.levels[1..=pass.count].windows(2).filter(|pair| pair[1].groups.count > 0) {
                    let skews =
                        [pair[0].shared_offset, pair[0].shared_pitch].map(|bytes| bytes as usize % CHUNK);
                    assert_eq!((skews, pair[1].singles.count), ([0; 2], 0), "{pass:?}");
                }
                // The kernel has 1 KiB of its own.
                assert!(config.shared_mem_bytes <= 47 << 10, "{pass:?}");
            }
        }
    }
}
