//! Makes the levels of a mip chain with mipmaps.cu.

use cudarc::driver::LaunchConfig;
use cudarc::driver::sys::CUresult;

use super::program::Program;
use super::{loader, wide};
use crate::error::{Error, Result};
use crate::memory::allocation::Allocation;
use crate::memory::area::Area;
use crate::memory::part::Part;
use crate::memory::storage_use::{MemoryUse, StorageUse, end_all};
use crate::plan::mip_jobs::{Job, job_for};
use crate::plan::mip_passes::passes;
use crate::plan::route::MIN_WIDE_BYTES;
use crate::plan::uses::Access;
use crate::sync::stream::Stream;

/// The launches that make every level of one chain from the one before.
pub(crate) struct MipLaunches {
    chain_id: u64,
    jobs: Vec<(Job, LaunchConfig)>,
}

impl MipLaunches {
    /// `stream` is in the chain's context.
    pub fn new(chain: &Allocation) -> Result<Self> {
        let &Allocation { format, shape, size, ref context, .. } = chain;
        if !chain.allows_surfaces {
            return Err(Error::LevelsNotWritable { size, limit: context.limits().surface(shape) });
        }
        let may_be_wide = Area::whole(chain, 0).bytes() >= MIN_WIDE_BYTES && wide::is_allowed(chain)?;
        let surfaces = chain.levels(Part::Chain).map(|level| chain.surface(level));
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;
        let jobs = passes(shape, size, surfaces.len(), format.size()).map(|pass| {
            let (job, config) = job_for(&pass, shape.rank(), format.size(), may_be_wide);
            (job.with_surfaces(&surfaces[pass.source..]), config)
        });
        Ok(Self { chain_id: chain.id, jobs: jobs.collect() })
    }

    /// The chain is the one that these were made for, and is exclusively borrowed.
    pub fn queue(&self, stream: Stream<'_>, chain: &Allocation, srgb: bool) -> Result<()> {
        assert_eq!(self.chain_id, chain.id);
        let writing = StorageUse::new(stream, chain, Part::Chain, Access::Write)?;
        for (job, config) in &self.jobs {
            let program = Program::Mipmaps {
                format: chain.format,
                shape: chain.shape,
                srgb,
                all_even: job.is_all_even(),
            };
            // SAFETY: the job names only this chain's surfaces, and was laid out together with its configuration.
            unsafe { loader::launch(&chain.context, stream, program, *config, job) }.map_err(explain)?;
        }
        end_all(stream, [MemoryUse::Storage(writing)])
    }
}

#[cold]
fn explain(error: Error) -> Error {
    use CUresult::*;

    match error {
        Error::WrongGpu
        | Error::PtxTooNew
        | Error::Driver {
            code:
                CUDA_ERROR_INVALID_PTX | CUDA_ERROR_JIT_COMPILER_NOT_FOUND | CUDA_ERROR_JIT_COMPILATION_DISABLED,
            ..
        } => Error::NoMipKernel,
        error => error,
    }
}
