//! [`ExternalImage`].

use std::fmt;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::rules::{StoredAs, UsageFor};
use texref_types::{ArrayShape, Sampled};

use super::acquired::{Acquired, Loan, allocation_of, divide_uses};
use super::channel_order::ChannelOrder;
use super::exported::{ExportedImage, ImportPlan};
use super::gpu;
use super::semaphore::ExternalSemaphore;
use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::memory::allocation::Allocation;
use crate::sync::context::Context;
use crate::sys::graphics::handle::Exported;
use crate::sys::graphics::memory::ImportedChain;
use crate::typed::storage::mipmapped::CudaMipmappedArray;

/// An image of Vulkan, with the timeline semaphore that passes it between the two. CUDA reaches it only through
/// [`acquire`](Self::acquire).
///
/// It may be dropped while work that uses it is queued.
///
/// ```no_run
/// # use texref_core::{graphics::*, *};
/// # fn submit(wait: u64, signal: u64) {}
/// # fn frames(stream: std::sync::Arc<cudarc::driver::CudaStream>, mut image: ExternalImage<f32, D2>) -> Result<()> {
/// for frame in 0..60 {
///     let released = image.release()?;
///     submit(released, released + 1); // Vulkan's work waits for the first value, and signals the second.
///     image.acquire(&stream, released + 1)?.fill(&stream, frame as f32)?;
/// }
/// # Ok(()) }
/// ```
#[doc(alias = "CUexternalMemory", alias = "VkImage")]
pub struct ExternalImage<Texel, Shape, Usage = Sampled> {
    chain: CudaMipmappedArray<Texel, Shape, Usage>,
    order: ChannelOrder,
    turns: Turns,
}

/// Whose turn it is, by the semaphore's values.
struct Turns {
    semaphore: ExternalSemaphore,
    /// While CUDA has the image, the stream and the value of its release.
    owed: Option<(Arc<CudaStream>, u64)>,
    /// The value of the latest release.
    released: u64,
    on_release: Box<dyn FnMut(u64) + Send + Sync>,
}

impl Loan for Turns {
    fn end(&mut self, image: &Allocation) -> Result<()> {
        let Some((ref stream, value)) = self.owed else { return Ok(()) };
        divide_uses(stream, image)?;
        self.semaphore.signal(stream, value)?;
        (self.owed, self.released) = (None, value);
        (self.on_release)(value);
        Ok(())
    }
}

impl<T, S, U> ExternalImage<T, S, U> {
    /// Imports an image into the semaphore's context, from its memory's file descriptor or on Windows its NT handle.
    ///
    /// The handle is only borrowed, and may be closed afterwards. A [`Dyn`](crate::Dyn) image has the exported format.
    ///
    /// # Errors
    ///
    /// A [`SharingError`] for another GPU, a format that is not `T`, an image that does not fit its memory, or a handle
    /// that the driver refuses.
    ///
    /// # Safety
    ///
    /// - If Vulkan exported the handle, it is the `OPAQUE_FD` or `OPAQUE_WIN32` of memory that holds an image in optimal
    ///   tiling, as `exported` describes it. The driver notices neither too small an extent nor too large a `memory_size`.
    ///   Its texels are written before they are read.
    /// - Before it signals the value that `acquire` is given, Vulkan releases the image to `VK_QUEUE_FAMILY_EXTERNAL` in
    ///   the layout `GENERAL`. It then leaves the image and the semaphore alone, until it has waited for the value that
    ///   [`release`](Self::release) returns.
    #[doc(alias = "cuImportExternalMemory", alias = "cuExternalMemoryGetMappedMipmappedArray")]
    pub unsafe fn import(
        memory: impl Exported,
        exported: &ExportedImage<S>,
        semaphore: ExternalSemaphore,
    ) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        let context = Context::of(semaphore.context())?;
        gpu::check(&context.cuda, exported.device_uuid)?;
        let ImportPlan { chain: plan, placement, format, order } = exported.plan::<T, U>(context.limits())?;
        // SAFETY: the caller vouches for the image.
        let imported = unsafe { ImportedChain::new(&context.cuda, memory, &plan, placement) }?;
        // SAFETY: the chain is of that context, and lives as long as its owner.
        let mut allocation =
            unsafe { Allocation::foreign_chain(context, imported.chain(), plan.format, S::KIND, U::FLAGS) }?
                .owned_by(imported);
        allocation.dyn_format = T::IS_DYN.then_some(format);
        let turns = Turns { semaphore, owed: None, released: 0, on_release: Box::new(|_| {}) };
        Ok(Self { chain: CudaMipmappedArray::new(allocation), order, turns })
    }

    /// Takes the image for CUDA. Its uses, on any stream, wait until the semaphore has that value; the host does not.
    ///
    /// Submit the value's signal first. If Vulkan has not used the image since its release, give that release's value.
    /// The guard releases it with `value + 1`.
    ///
    /// # Errors
    ///
    /// [`SharingError::Bgra`], and [`SharingError::SemaphoreValue`] for a value before the latest release's.
    pub fn acquire(&mut self, stream: &Arc<CudaStream>, value: u64) -> Result<Acquired<'_, T, S, U>> {
        self.acquire_as(stream, value, ChannelOrder::RedFirst)
    }

    /// Like [`acquire`](Self::acquire) for a BGRA image, whose texels CUDA reads and writes with blue first.
    pub fn acquire_bgra(&mut self, stream: &Arc<CudaStream>, value: u64) -> Result<Acquired<'_, T, S, U>> {
        self.acquire_as(stream, value, ChannelOrder::BlueFirst)
    }

    fn acquire_as(
        &mut self,
        stream: &Arc<CudaStream>,
        value: u64,
        order: ChannelOrder,
    ) -> Result<Acquired<'_, T, S, U>> {
        self.order.check(order)?;
        let released = self.release()?;
        if !(released..u64::MAX).contains(&value) {
            return Err(SharingError::SemaphoreValue { value, released }.into());
        }
        self.turns.semaphore.wait(stream, value)?;
        divide_uses(stream, allocation_of(&self.chain))?;
        self.turns.owed = Some((stream.clone(), value + 1));
        Ok(Acquired::new(&mut self.chain, &mut self.turns))
    }

    /// The value that Vulkan waits for before it uses the image, which is 0 at first.
    ///
    /// If the guard was forgotten, or failed to give the image back, this does so. The value's signal is therefore always
    /// queued, and a wait for it never hangs.
    pub fn release(&mut self) -> Result<u64> {
        self.turns.end(allocation_of(&self.chain)).map(|()| self.turns.released)
    }

    /// Calls `submit` with the value of each later release, once its signal is queued. It replaces an earlier one.
    ///
    /// With it, dropping the guard can also submit Vulkan's wait.
    pub fn on_release(&mut self, submit: impl FnMut(u64) + Send + Sync + 'static) {
        self.turns.on_release = Box::new(submit);
    }
}

impl<T, S, U> Drop for ExternalImage<T, S, U> {
    fn drop(&mut self) {
        // After a failure nothing has been given the value, so nothing waits for it.
        let _ = self.release();
    }
}

impl<T, S, U> fmt::Debug for ExternalImage<T, S, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExternalImage")
            .field("chain", &self.chain)
            .field("order", &self.order)
            .field("released", &self.turns.released)
            .finish()
    }
}

static_assertions::assert_impl_all!(ExternalImage<f32, texref_types::D2>: Send, Sync);
