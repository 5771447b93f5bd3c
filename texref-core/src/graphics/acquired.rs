//! The guard through which CUDA reaches a shared image.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::rules::kind::Array;
use texref_types::rules::{Averaged, MadeForSurface, ReadFor};
use texref_types::{Sampled, Srgb, Texel};

use crate::copy::run::Side;
use crate::element::device_outputs::{DeviceElements, DeviceOutput};
use crate::error::Result;
use crate::kernel::launch::Launch;
use crate::memory::allocation::Allocation;
use crate::memory::outside_work;
use crate::memory::part::Part;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::typed::rules::surface::OneArray;
use crate::typed::storage::mipmapped::{CudaMipmappedArray, MipLevel};
use crate::typed::storage::sides::{CopySource, CopyTarget};
use crate::typed::storage::traits::Storage;
use crate::view::attach::same_context;
use crate::view::guard::NoGuard;
use crate::view::storage::ErasedStorage;

/// An image's record of whether CUDA has it. The image keeps it, so that a forgotten guard loses nothing.
pub(super) trait Loan {
    /// Gives the image back to the graphics API, if CUDA has it. After an error, CUDA still does.
    fn end(&mut self, image: &Allocation) -> Result<()>;
}

/// Puts this point of the stream behind every use of the image, on any stream, and before every later one.
///
/// It counts as a write of each level, which is what the graphics API may do.
pub(super) fn divide_uses(stream: &Arc<CudaStream>, image: &Allocation) -> Result<()> {
    let stream = Stream::new(stream)?;
    same_context(stream, "image", &image.context.cuda)?;
    outside_work::written(stream, [(image, Part::Chain)])
}

pub(super) fn allocation_of<T, S, U>(chain: &CudaMipmappedArray<T, S, U>) -> &Allocation {
    &chain.level(0).expect("a chain has a level").allocation
}

/// A shared image while CUDA has it. Dropping this gives it back, behind its uses on every stream.
///
/// It serves wherever an array does, and dereferences to the [`Texels`](crate::Texels) of level 0. Those are unsized,
/// and the whole chain is only lent to read, so no storage can be swapped out to outlive the guard.
///
/// If it is forgotten, the image is given back at its next `acquire` or its drop.
#[must_use = "dropping it gives the image back at once"]
pub struct Acquired<'a, Texel, Shape, Usage = Sampled> {
    chain: &'a mut CudaMipmappedArray<Texel, Shape, Usage>,
    /// Not `Send`, because the per-thread stream is another one on another thread.
    loan: &'a mut dyn Loan,
}

impl<'a, T, S, U> Acquired<'a, T, S, U> {
    pub(super) fn new(chain: &'a mut CudaMipmappedArray<T, S, U>, loan: &'a mut dyn Loan) -> Self {
        Self { chain, loan }
    }

    /// Gives the image back as a drop does, and reports a failure.
    ///
    /// # Errors
    ///
    /// [`Error::Capturing`](crate::Error::Capturing) while a stream that used it is capturing a graph. The image is
    /// then given back as if the guard had been forgotten.
    pub fn release(self) -> Result<()> {
        let mut this = std::mem::ManuallyDrop::new(self);
        this.end_loan()
    }

    fn end_loan(&mut self) -> Result<()> {
        self.loan.end(allocation_of(self.chain))
    }

    /// Every level, for a mipmapped texture or to read one.
    pub fn mip_chain(&self) -> &CudaMipmappedArray<T, S, U> {
        self.chain
    }

    /// One level, to write as an array.
    pub fn level_mut(&mut self, level: usize) -> Result<&mut MipLevel<T, S, U>> {
        self.chain.level_mut(level)
    }

    /// Two different levels, to read one while writing the other.
    #[allow(clippy::type_complexity)]
    pub fn split_levels(
        &mut self,
        read: usize,
        write: usize,
    ) -> Result<(&MipLevel<T, S, U>, &mut MipLevel<T, S, U>)> {
        self.chain.split_levels(read, write)
    }

    /// Like [`CudaMipmappedArray::generate_mipmaps`]. It writes through surfaces, so it needs their usage.
    pub fn generate_mipmaps(&mut self, stream: &Arc<CudaStream>) -> Result<()>
    where
        T: Averaged,
        U: MadeForSurface,
    {
        self.chain.generate_mipmaps(stream)
    }

    /// Like [`CudaMipmappedArray::generate_mipmaps_srgb`].
    pub fn generate_mipmaps_srgb(&mut self, stream: &Arc<CudaStream>) -> Result<()>
    where
        T: Texel,
        Srgb: ReadFor<T>,
        U: MadeForSurface,
    {
        self.chain.generate_mipmaps_srgb(stream)
    }
}

impl<T, S, U> Drop for Acquired<'_, T, S, U> {
    fn drop(&mut self) {
        // The image tries again, and reports a failure then.
        let _ = self.end_loan();
    }
}

impl<T, S, U> Deref for Acquired<'_, T, S, U> {
    type Target = MipLevel<T, S, U>;

    fn deref(&self) -> &Self::Target {
        self.chain.level(0).expect("a chain has a level")
    }
}

impl<T, S, U> DerefMut for Acquired<'_, T, S, U> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.chain.level_mut(0).expect("a chain has a level")
    }
}

impl<T, S, U> fmt::Debug for Acquired<'_, T, S, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Acquired").field(&self.chain).finish()
    }
}

impl<T, S, U> Sealed for Acquired<'_, T, S, U> {}

#[diagnostic::do_not_recommend]
impl<T, S, U> Storage for Acquired<'_, T, S, U> {
    type Texel = T;
    type Shape = S;
    type Kind = Array<U>;
    type ViewGuard<'a> = NoGuard;

    fn source(&self) -> ErasedStorage<'_> {
        (**self).source()
    }
}

#[diagnostic::do_not_recommend]
impl<T, S, U> OneArray for Acquired<'_, T, S, U> {
    type Stored = T;
    type Geometry = S;
    type Usage = U;
}

#[diagnostic::do_not_recommend]
impl<T, S, U> CopySource<T> for Acquired<'_, T, S, U> {
    fn side(&self) -> Result<Side<'_>> {
        (**self).side()
    }
}

#[diagnostic::do_not_recommend]
impl<T, S, U> CopyTarget<T> for Acquired<'_, T, S, U> {
    fn side_mut(&mut self) -> Result<Side<'_>> {
        (**self).side_mut()
    }
}

impl<T, Stored, S, U, const N: usize> DeviceOutput<T, N> for Acquired<'_, Stored, S, U>
where
    MipLevel<Stored, S, U>: DeviceOutput<T, N>,
{
    #[inline]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
        (**self).elements(launch)
    }
}

static_assertions::assert_not_impl_any!(Acquired<'_, f32, texref_types::D2>: Send, Clone);
