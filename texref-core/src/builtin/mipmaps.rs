//! Jobs for mipmaps.cu.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::LaunchConfig;

use super::passes::{MAX_LEVELS, Pass, passes};
use super::{CHUNK, Program, THREADS, wide};
use crate::copy::Area;
use crate::driver::allocation::{Allocation, Part};
use crate::driver::builtin;
use crate::driver::claim::Ticket;
use crate::driver::stream::Stream;
use crate::state::uses::Access;
use crate::vocabulary::Size;
use crate::{Error, Result};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Level {
    surface: u64,
    size: [u32; 3],
    step: [u32; 3],
    span: [u32; 3],
    reciprocal: [u32; 2],
    shared_offset: u16,
    is_even: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    levels: [Level; MAX_LEVELS + 1],
    count: u32,
    is_wide: u32,
}

// mipmaps.cu asserts the same.
static_assertions::assert_eq_size!(Job, [u8; 512]);

/// The launches that make every level of one chain from the one before.
pub(crate) struct Launches {
    jobs: Vec<(Job, LaunchConfig)>,
}

impl Launches {
    /// `stream` is in the chain's context.
    pub fn new(stream: Stream<'_>, chain: &Allocation) -> Result<Self> {
        let &Allocation { format, shape, size, ref context, .. } = chain;
        if !chain.allows_surfaces {
            return Err(Error::LevelsNotWritable { size, limit: context.limits().surface(shape) });
        }
        let may_be_wide = wide::is_allowed(stream, chain, Area::whole(chain, 0).bytes())?;
        let surfaces = chain.levels(Part::Chain).map(|level| chain.surface(level));
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;
        let jobs = passes(shape, size, surfaces.len(), format.size()).map(|pass| {
            let (mut job, config) = plan(&pass, shape.rank(), format.size(), may_be_wide);
            job.levels
                .iter_mut()
                .zip(&surfaces[pass.source..])
                .for_each(|(level, &surface)| level.surface = surface);
            (job, config)
        });
        Ok(Self { jobs: jobs.collect() })
    }

    /// The chain is the one that these were made for, and is exclusively borrowed.
    pub fn queue(&self, stream: Stream<'_>, chain: &Allocation, srgb: bool) -> Result<()> {
        let program = Program::Mipmaps { format: chain.format, shape: chain.shape, srgb };
        let writing = Ticket::new(stream, chain, Part::Chain, Access::Write)?;
        for (job, config) in &self.jobs {
            builtin::launch(stream, &chain.context, program, *config, job)?;
        }
        writing.end_launch();
        Ok(())
    }
}

/// A pass's job, without its surfaces.
fn plan(pass: &Pass, rank: usize, texel_bytes: usize, may_be_wide: bool) -> (Job, LaunchConfig) {
    let is_even = |size: Size| size[..rank].iter().all(|length| length.is_multiple_of(2));
    let narrow = |size: Size| size.map(|length| length as u32);
    let chunk_texels = CHUNK / texel_bytes;
    let is_wide = may_be_wide
        && is_even(pass.size(0))
        && pass.size(1)[0].is_multiple_of(chunk_texels)
        && (pass.blocks()[0] == 1 || pass.step(1)[0].is_multiple_of(chunk_texels));

    let mut job = Job { count: pass.count as u32, is_wide: is_wide.into(), ..Job::zeroed() };
    job.levels[0].size = narrow(pass.size(0));
    let mut shared_bytes = 0;
    for depth in 1..=pass.count {
        let (size, mut span, mut access_bytes) = (pass.size(depth), pass.span(depth), texel_bytes);
        if is_wide && depth == 1 {
            (span[0], access_bytes) = (span[0].div_ceil(chunk_texels), CHUNK);
        }
        job.levels[depth] = Level {
            surface: 0,
            size: narrow(size),
            step: narrow(pass.step(depth)),
            span: narrow(span),
            reciprocal: [span[0], span[1]].map(|length| (1_u32 << 31).div_ceil(length as u32)),
            shared_offset: shared_bytes as u16,
            is_even: is_even(size).into(),
        };
        shared_bytes += span.iter().product::<usize>() * access_bytes;
    }
    let (grid_dim, block_dim) = (narrow(pass.blocks()).into(), (THREADS as u32, 1, 1));
    (job, LaunchConfig { grid_dim, block_dim, shared_mem_bytes: shared_bytes as u32 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vocabulary::ShapeKind;

    #[test]
    fn every_job_fits_any_device() {
        for _ in 0..20_000 {
            let shape = [ShapeKind::D1, ShapeKind::D2, ShapeKind::D3][fastrand::usize(0..3)];
            let length = || fastrand::usize(1..=1 << fastrand::usize(0..9)) << fastrand::usize(0..7);
            let size = shape.size(&[length(), length(), length()][..shape.rank()]);
            let texel_bytes = 1 << fastrand::usize(0..5);
            for pass in passes(shape, size, shape.full_levels(size), texel_bytes) {
                let (_, config) = plan(&pass, shape.rank(), texel_bytes, true);
                // The kernel has 1 KiB of its own.
                assert!(config.shared_mem_bytes <= 47 << 10, "{pass:?}");
            }
        }
    }
}
