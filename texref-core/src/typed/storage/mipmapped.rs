//! Mip chains.

use std::fmt;
use std::sync::Arc;

use cudarc::driver::sys::CUmipmappedArray;
use cudarc::driver::{CudaContext, CudaStream};
use texref_types::rules::kind::{Array, MipChain};
use texref_types::rules::{Averaged, DynValue, EncodingFor, IsDyn, ReadFor, StoredAs, UsageFor};
use texref_types::{ArrayShape, Dyn, Format, Sampled, Shape, Srgb, Texel, Usage, Values};

use super::array::allocate;
use super::dynamic::{self, ByteMemory};
use super::foreign::with_owner;
use super::refusal::NotConverted;
use super::sides::CopySource;
use super::texels::{Held, Texels, zeroed};
use super::traits::Storage;
use crate::copy::builtin::mipmaps::MipLaunches;
use crate::copy::{levels, run};
use crate::error::Result;
#[cfg(feature = "files")]
use crate::files::TextureFile;
use crate::memory::allocation::Allocation;
use crate::memory::foreign::Wanted;
use crate::memory::outside_work;
use crate::memory::part::Part;
use crate::plan::region;
use crate::plan::sampler_state::Resource;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::view::guard::NoGuard;
use crate::view::storage::{ErasedStorage, StorageKind};

/// One level of a mip chain. It serves wherever an array does.
pub type MipLevel<Texel, Shape, Usage = Sampled> = Texels<Texel, Shape, Array<Usage>>;

/// How many levels a new mip chain has. A `usize` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels {
    /// Every level, down to one texel.
    Full,
    /// This many, from the largest.
    Count(usize),
}

impl From<usize> for Levels {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

/// A chain of arrays. Each level is half the size of the one before, rounded down and at least 1, and has the same
/// layers and faces.
///
/// A chain may be dropped while work that uses it is queued. Its memory goes to [a pool](crate::set_pool_limit).
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let mut chain = CudaMipmappedArray::<f32, D2>::zeros(&stream, [640, 480], Levels::Full)?;
/// chain.level_mut(0)?.fill(&stream, 1.0)?;
/// chain.generate_mipmaps(&stream)?;
/// assert_eq!(chain.level(3)?.extent(), [80, 60]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "CUmipmappedArray", alias = "cudaMipmappedArray")]
pub struct CudaMipmappedArray<Texel, Shape, Usage = Sampled> {
    /// Never empty.
    levels: Vec<Held<Texel, Shape, Array<Usage>>>,
    /// Kept from the first `generate_mipmaps`.
    launches: Option<MipLaunches>,
}

impl<T, S: Shape, U> CudaMipmappedArray<T, S, U> {
    /// Makes a chain of zeros, whose level 0 has that extent.
    #[doc(alias = "cuMipmappedArrayCreate")]
    pub fn zeros(stream: &Arc<CudaStream>, extent: S::Extent, levels: impl Into<Levels>) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        Self::zeroed(stream, T::STORED, extent, levels.into())
    }

    /// Makes a chain from the host or device texels of each level, largest first.
    pub fn from_levels(
        stream: &Arc<CudaStream>,
        extent: S::Extent,
        levels: &[impl CopySource<T>],
    ) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        Self::uploaded(stream, T::STORED, extent, levels)
    }

    /// Makes a [`Dyn`] chain of that format from the host or device bytes of each level, largest first.
    pub fn from_bytes(
        stream: &Arc<CudaStream>,
        format: Format,
        extent: S::Extent,
        levels: &[impl CopySource<u8> + ByteMemory],
    ) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        Self::uploaded(stream, format, extent, levels)
    }

    /// Makes a [`Dyn`] chain of that format, whose bytes are zeros.
    pub fn zeros_of(
        stream: &Arc<CudaStream>,
        format: Format,
        extent: S::Extent,
        levels: impl Into<Levels>,
    ) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        Self::zeroed(stream, format, extent, levels.into())
    }

    /// Makes a [`Dyn`] chain of the levels that a file has.
    ///
    /// # Errors
    ///
    /// As for [`CudaArray::from_file`](crate::CudaArray::from_file).
    #[cfg(feature = "files")]
    pub fn from_file(stream: &Arc<CudaStream>, file: &TextureFile<'_>) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        Self::from_bytes(
            stream,
            file.format(),
            file.extent_for::<S>(T::STORED)?,
            &Vec::from_iter(file.levels()),
        )
    }

    /// The extent of level 0, in texels.
    pub fn extent(&self) -> S::Extent {
        self.base().extent()
    }

    /// Like [`CudaArray::into_dyn`](crate::CudaArray::into_dyn), for a chain.
    pub fn into_dyn<V: DynValue>(
        self,
        encoding: impl EncodingFor<T, V>,
    ) -> CudaMipmappedArray<Dyn<V>, S, U::ReadOnly>
    where
        U: Usage,
        T: Values,
    {
        CudaMipmappedArray::new(dynamic::with_encoding(self.into_allocation(), encoding))
    }
}

impl<V, S, U: Usage> CudaMipmappedArray<Dyn<V>, S, U> {
    /// The format that the run chose.
    pub fn format(&self) -> Format {
        self.base().format()
    }

    /// Like [`CudaArray::into_typed`](crate::CudaArray::into_typed), for a chain.
    #[allow(clippy::result_large_err, reason = "most of it is the storage, which `Ok` has too")]
    pub fn into_typed<T: StoredAs<S, New>, New: UsageFor<S>>(
        self,
        encoding: impl ReadFor<T>,
    ) -> Result<CudaMipmappedArray<T, S, New>, NotConverted<Self>> {
        let mut allocation = self.into_allocation();
        match dynamic::retype::<T, U, New, _>(&mut allocation, encoding) {
            Ok(()) => Ok(CudaMipmappedArray::new(allocation)),
            Err(error) => Err(NotConverted { error, storage: Self::new(allocation) }),
        }
    }
}

impl<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>> CudaMipmappedArray<T, S, U> {
    fn zeroed(stream: &Arc<CudaStream>, format: Format, extent: S::Extent, levels: Levels) -> Result<Self> {
        let count = match levels {
            Levels::Full => S::KIND.full_levels(S::KIND.size(extent.as_ref())),
            Levels::Count(count) => count,
        };
        zeroed(stream, allocate::<T, S, U>(stream, format, extent, Some(count))?).map(Self::new)
    }

    /// The levels hold texels of that format, or their bytes.
    fn uploaded<Element>(
        stream: &Arc<CudaStream>,
        format: Format,
        extent: S::Extent,
        levels: &[impl CopySource<Element>],
    ) -> Result<Self> {
        let sides = levels.iter().map(CopySource::side).collect::<Result<_>>()?;
        let allocate = || allocate::<T, S, U>(stream, format, extent, Some(levels.len()));
        levels::upload(stream, (format, S::KIND.size(extent.as_ref())), sides, allocate).map(Self::new)
    }
}

impl<T, S, U> CudaMipmappedArray<T, S, U> {
    pub(crate) fn new(allocation: Allocation) -> Self {
        let allocation = Arc::new(allocation);
        Self {
            levels: allocation
                .levels(Part::Chain)
                .map(|level| Held::new(allocation.clone(), level))
                .collect(),
            launches: None,
        }
    }

    fn into_allocation(mut self) -> Allocation {
        self.levels.truncate(1);
        self.levels.remove(0).into_allocation()
    }

    fn base(&self) -> &MipLevel<T, S, U> {
        &self.levels[0]
    }

    /// Computes every level but the first from the one before it, on the GPU.
    ///
    /// A texel is the mean of the area that it covers, so along an odd axis it blends three texels and none is
    /// dropped. It never lies outside the range of those texels, so a constant image stays constant. Integers round
    /// to the nearest, and ties to even. Channels, layers and faces never mix, so premultiply colours by their alpha
    /// first. `Dyn` texels whose format is sRGB are averaged in linear light. The first call for a size of texel has the driver compile a kernel.
    #[doc(alias = "glGenerateMipmap")]
    pub fn generate_mipmaps(&mut self, stream: &Arc<CudaStream>) -> Result<()>
    where
        T: Averaged,
    {
        self.generate(stream, self.base().allocation.encoded_format().is_srgb())
    }

    /// Like [`generate_mipmaps`](Self::generate_mipmaps) for texels that are read as [`Srgb`]: it averages colours
    /// in linear light, and alpha, the last of two or four channels, as it is.
    pub fn generate_mipmaps_srgb(&mut self, stream: &Arc<CudaStream>) -> Result<()>
    where
        T: Texel,
        Srgb: ReadFor<T>,
    {
        self.generate(stream, true)
    }

    fn generate(&mut self, stream: &Arc<CudaStream>, srgb: bool) -> Result<()> {
        let base = Texels::area(&self.levels[0]);
        run::in_context_of(stream, base, |stream| {
            let launches = match &mut self.launches {
                Some(kept) => kept,
                none => none.insert(MipLaunches::new(base.allocation)?),
            };
            launches.queue(stream, base.allocation, srgb)
        })
    }

    /// Like [`Texels::written_on`], for every level.
    pub fn written_on(&mut self, producer: &Arc<CudaStream>) -> Result<()> {
        outside_work::written(Stream::new(producer)?, [(&*self.base().allocation, Part::Chain)])
    }

    /// Like [`Texels::lend_to`], for every level.
    pub fn lend_to(&mut self, stream: &Arc<CudaStream>) -> Result<()> {
        outside_work::lend(Stream::new(stream)?, [(&*self.base().allocation, Part::Chain)])
    }

    /// The context that the memory belongs to.
    pub fn context(&self) -> &Arc<CudaContext> {
        self.base().context()
    }

    /// The number of levels.
    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// One level, to read as an array.
    #[doc(alias = "cuMipmappedArrayGetLevel")]
    pub fn level(&self, level: usize) -> Result<&MipLevel<T, S, U>> {
        region::level(level, self.levels.len())?;
        Ok(&self.levels[level])
    }

    /// One level, to write as an array.
    pub fn level_mut(&mut self, level: usize) -> Result<&mut MipLevel<T, S, U>> {
        region::level(level, self.levels.len())?;
        Ok(&mut self.levels[level])
    }

    /// Two different levels, to read one while writing the other.
    #[allow(clippy::type_complexity)]
    pub fn split_levels(
        &mut self,
        read: usize,
        write: usize,
    ) -> Result<(&MipLevel<T, S, U>, &mut MipLevel<T, S, U>)> {
        region::level_pair(read, write, self.levels.len())?;
        let [source, target] = self.levels.get_disjoint_mut([read, write]).expect("checked above");
        Ok((source, target))
    }

    /// The driver's handle. texref does not order work that is queued through it, so from now on the drop
    /// of a chain that it made waits for the whole device. [`lend_to`](Self::lend_to) orders such work.
    pub fn cu_mipmapped_array(&self) -> CUmipmappedArray {
        self.base().allocation.expose();
        let Resource::MipmappedArray(chain) = self.base().allocation.resource(Part::Chain) else {
            unreachable!("the kind is `MipChain`")
        };
        chain
    }
}

#[allow(clippy::result_large_err, reason = "an error gives back what the call took")]
impl<T, S, U> CudaMipmappedArray<T, S, U> {
    /// Uses every level of a mip chain that other code made, as [`CudaArray::from_raw_with_owner`](crate::CudaArray::from_raw_with_owner) does an array.
    ///
    /// The levels are those that the driver reports. For a texture of OpenGL, that may be more than it was made with.
    ///
    /// # Safety
    ///
    /// As for that. After other code writes a layered or cube chain, a view of one level is made anew.
    pub unsafe fn from_raw<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        chain: CUmipmappedArray,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        let wrap = |context| unsafe {
            Allocation::foreign_chain(context, chain, Wanted::of::<T>(), S::KIND, U::FLAGS)
        };
        with_owner(context, owner, wrap).map(Self::new)
    }
}

impl<T, S, U> fmt::Debug for CudaMipmappedArray<T, S, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CudaMipmappedArray")
            .field("base", &self.base())
            .field("levels", &self.levels.len())
            .finish()
    }
}

impl<T, S, U> Sealed for CudaMipmappedArray<T, S, U> {}

#[diagnostic::do_not_recommend]
impl<T, S, U> Storage for CudaMipmappedArray<T, S, U> {
    type Texel = T;
    type Shape = S;
    type Kind = MipChain<U>;
    type ViewGuard<'a> = NoGuard;

    fn source(&self) -> ErasedStorage<'_> {
        ErasedStorage(StorageKind::Owned(&self.base().allocation, Part::Chain))
    }
}
