//! [`ExternalSemaphore`].

use std::fmt;
use std::sync::{Arc, Mutex};

use cudarc::driver::{CudaContext, CudaStream};

use super::gpu;
use crate::error::Result;
use crate::plan::uses::Access;
use crate::sync::context::Context;
use crate::sync::retained::{StreamUses, pending_on};
use crate::sync::stream::Stream;
use crate::sys::graphics::handle::Exported;
use crate::sys::graphics::semaphore::Timeline;
use crate::sys::lock::lock;
use crate::view::attach::same_context;

/// A timeline semaphore of Vulkan, which streams wait for and signal. The host never waits.
///
/// An [`ExternalImage`](super::ExternalImage) takes one, and does both for you. It may be dropped while its waits and
/// signals are queued.
#[doc(alias = "CUexternalSemaphore")]
pub struct ExternalSemaphore {
    /// Taken only when dropped.
    timeline: Option<Timeline>,
    /// Each is listed as a read, so that none waits for another.
    uses: Mutex<StreamUses>,
    context: Context,
}

impl ExternalSemaphore {
    /// Imports a semaphore of the GPU with that `deviceUUID`, from a file descriptor or on Windows an NT handle.
    ///
    /// The handle is only borrowed, and may be closed afterwards.
    ///
    /// # Errors
    ///
    /// [`OtherGpu`](super::SharingError::OtherGpu) and [`SemaphoreRefused`](super::SharingError::SemaphoreRefused).
    ///
    /// # Safety
    ///
    /// If Vulkan exported the handle, it is the `OPAQUE_FD` or `OPAQUE_WIN32` of a timeline semaphore: the driver cannot
    /// tell one export from another. Each signal, by either API, raises its value.
    #[doc(alias = "cuImportExternalSemaphore")]
    pub unsafe fn import(
        context: &Arc<CudaContext>,
        handle: impl Exported,
        device_uuid: [u8; 16],
    ) -> Result<Self> {
        gpu::check(context, device_uuid)?;
        let context = Context::of(context)?;
        // SAFETY: the caller promises the same.
        let timeline = unsafe { Timeline::import(&context.cuda, handle) }?;
        Ok(Self { timeline: Some(timeline), uses: Mutex::default(), context })
    }

    /// The context that it was imported into.
    pub fn context(&self) -> &Arc<CudaContext> {
        &self.context.cuda
    }

    /// Holds the stream's later work back until the semaphore has at least that value. Submit its signal first.
    #[doc(alias = "cuWaitExternalSemaphoresAsync")]
    pub fn wait(&self, stream: &Arc<CudaStream>, value: u64) -> Result<()> {
        self.queue(stream, |timeline| timeline.wait(stream, value))
    }

    /// Gives the semaphore that value once the stream's earlier work is done.
    #[doc(alias = "cuSignalExternalSemaphoresAsync")]
    pub fn signal(&self, stream: &Arc<CudaStream>, value: u64) -> Result<()> {
        self.queue(stream, |timeline| timeline.signal(stream, value))
    }

    fn queue(&self, stream: &Arc<CudaStream>, call: impl FnOnce(&Timeline) -> Result<()>) -> Result<()> {
        let stream = Stream::new(stream)?;
        same_context(stream, "semaphore", &self.context.cuda)?;
        call(self.timeline.as_ref().expect("taken only when dropped"))?;
        let pending = pending_on(stream, &self.context);
        lock(&self.uses).add(&stream, Access::Read, pending);
        stream.confirm()
    }
}

impl Drop for ExternalSemaphore {
    fn drop(&mut self) {
        let work = lock(&self.uses).pending().collect();
        self.context.release_after(work, self.timeline.take());
    }
}

impl fmt::Debug for ExternalSemaphore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExternalSemaphore").finish_non_exhaustive()
    }
}
