//! What storage whose format is chosen at run time has beyond its constructors: bytes, and conversions.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{Dyn, Format, Read, Stored, Usage};

use super::region::{Region, RegionMut};
use super::sides::{CopySource, FlatMemory, Strided};
use super::texels::Texels;
use crate::error::{Error, Result};
use crate::memory::allocation::Allocation;
use crate::plan::dyn_format;
use crate::sealed::Sealed;

/// Memory whose bytes can be texels of any format: a host or device slice, perhaps [`Strided`].
#[diagnostic::on_unimplemented(
    message = "the bytes of `Dyn` texels lie in a host or device slice, not in a `{Self}`",
    label = "this has an extent in texels of its own",
    note = "for padded rows, use `Strided`; between `Dyn` storage, use `copy_from`"
)]
pub trait ByteMemory: Sealed {}
#[diagnostic::do_not_recommend]
impl<M: FlatMemory + ?Sized> ByteMemory for M {}
#[diagnostic::do_not_recommend]
impl<M> ByteMemory for Strided<M> {}

impl<V, S, K> Texels<Dyn<V>, S, K> {
    /// The format that the run chose.
    pub fn format(&self) -> Format {
        self.allocation.encoded_format()
    }

    /// Overwrites every texel from host or device bytes in its [format](Self::format).
    pub fn copy_from_bytes(
        &mut self,
        stream: &Arc<CudaStream>,
        bytes: &(impl CopySource<u8> + ByteMemory + ?Sized),
    ) -> Result<()> {
        RegionMut::<Dyn<V>>::new(self.area()).copy_from_bytes(stream, bytes)
    }

    /// Downloads the bytes of every texel: x fastest, then y, then depth, layer or face.
    pub fn to_bytes(&self, stream: &Arc<CudaStream>) -> Result<Vec<u8>> {
        Region::<Dyn<V>>::new(self.area()).to_bytes(stream)
    }
}

impl<V> RegionMut<'_, Dyn<V>> {
    /// Overwrites these texels from host or device bytes in their storage's format.
    pub fn copy_from_bytes(
        &mut self,
        stream: &Arc<CudaStream>,
        bytes: &(impl CopySource<u8> + ByteMemory + ?Sized),
    ) -> Result<()> {
        RegionMut::<u8>::new(self.area).copy_from(stream, bytes)
    }
}

impl<V> Region<'_, Dyn<V>> {
    /// Downloads the bytes of these texels.
    pub fn to_bytes(&self, stream: &Arc<CudaStream>) -> Result<Vec<u8>> {
        Region::new(self.area).to_vec(stream)
    }
}

/// Typed storage as `Dyn` storage, whose texels are read in that mode.
pub(super) fn with_encoding<R: Read>(mut allocation: Allocation, _: R) -> Allocation {
    allocation.dyn_format = Some(dyn_format::encoded(allocation.encoded_format(), R::MODE));
    allocation
}

/// Makes `Dyn` storage of the usage `Old` typed, if it holds `T` for that read mode and allows the usage `New`.
pub(super) fn retype<T: Stored, Old: Usage, New: Usage, R: Read>(
    allocation: &mut Allocation,
    _: R,
) -> Result<()> {
    let (found, expected) = (allocation.encoded_format(), dyn_format::encoded(T::STORED, R::MODE));
    if found != expected {
        Err(Error::FormatMismatch { found, expected })
    } else if New::FLAGS.gather && !Old::FLAGS.gather {
        Err(Error::UsageMismatch { usage: "Gather" })
    } else if New::FLAGS.load_store && !allocation.allows_surfaces {
        Err(Error::UsageMismatch { usage: "LoadStore" })
    } else {
        allocation.dyn_format = T::IS_DYN.then_some(found);
        Ok(())
    }
}
