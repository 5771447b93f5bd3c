//! Makes the levels of a mip chain with the kernels in mipmaps/.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::LaunchConfig;
use cudarc::driver::sys::CUresult;
use texref_types::ScalarKind;

use super::loader;
use super::program::{Program, geometry};
use crate::error::{Error, Result};
use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::memory::storage_use::{MemoryUse, StorageUse, end_all};
use crate::plan::mip_passes::{MAX_LEVELS, Tiling, passes};
use crate::plan::uses::Access;
use crate::sync::stream::Stream;

// levels.cuh and mean.cuh have the same two.

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    surfaces: [u64; MAX_LEVELS + 1],
    tilings: [Tiling; 3],
    count: u32,
    geometry: u32,
    encoding: u32,
    sign_bits: u32,
}

static_assertions::assert_eq_size!(Job, [u8; 160]);

enum Encoding {
    Bytes,
    Srgb,
    Shorts,
    Halves,
    Floats,
}

/// The launches that make every level of one chain from the one before.
pub(crate) struct MipLaunches {
    chain_id: u64,
    jobs: Vec<(Job, LaunchConfig)>,
}

impl MipLaunches {
    pub fn new(chain: &Allocation) -> Result<Self> {
        let &Allocation { format, shape, size, ref context, .. } = chain;
        if format.compression().is_some() {
            return Err(Error::BlocksNotAveraged { format });
        }
        if !chain.allows_surfaces && chain.is_foreign() {
            return Err(Error::UsageMismatch { usage: "LoadStore" });
        }
        if !chain.allows_surfaces {
            return Err(Error::LevelsNotWritable { size, limit: context.limits().surface(shape) });
        }
        let (encoding, sign_bits) = match format.scalar() {
            ScalarKind::U8 => (Encoding::Bytes as u32, 0),
            ScalarKind::I8 => (Encoding::Bytes as u32, 0x8080_8080),
            ScalarKind::U16 => (Encoding::Shorts as u32, 0),
            ScalarKind::I16 => (Encoding::Shorts as u32, 0x8000_8000),
            ScalarKind::F16 => (Encoding::Halves as u32, 0),
            ScalarKind::F32 => (Encoding::Floats as u32, 0),
            ScalarKind::U32 | ScalarKind::I32 => unreachable!("they are not `Filterable`"),
        };
        let jobs = passes(shape, size, chain.levels(Part::Chain).len(), format.size()).map(|pass| {
            let mut surfaces = [0; MAX_LEVELS + 1];
            for (level, surface) in (pass.source..=pass.source + pass.count).zip(&mut surfaces) {
                *surface = chain.surface(level)?;
            }
            let (tilings, count, geometry) = (pass.tilings, pass.count as u32, geometry(shape));
            Ok((Job { surfaces, tilings, count, geometry, encoding, sign_bits }, pass.config(format.size())))
        });
        Ok(Self { chain_id: chain.id, jobs: jobs.collect::<Result<_>>()? })
    }

    /// The chain is the one that these were made for, and is exclusively borrowed. If `srgb`, its channels are `u8`.
    pub fn queue(&self, stream: Stream<'_>, chain: &Allocation, srgb: bool) -> Result<()> {
        assert_eq!(self.chain_id, chain.id);
        let program = Program::for_mipmaps(chain.format, chain.shape, srgb);
        let writing = StorageUse::new(stream, chain, Part::Chain, Access::Write)?;
        for &(job, config) in &self.jobs {
            let job = if srgb { Job { encoding: Encoding::Srgb as u32, ..job } } else { job };
            // SAFETY: the job names only this chain's surfaces. It and the configuration come from one pass, which was
            // laid out for the program's size of texel.
            unsafe { loader::launch(&chain.context, stream, program, config, &job) }.map_err(explain)?;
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
