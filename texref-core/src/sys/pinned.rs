//! Page-locked host memory, which the GPU's copy engines reach directly.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;
use std::{mem, ptr, slice};

use cudarc::driver::CudaContext;
use cudarc::driver::sys;

use super::context::enter;
use super::event::Event;
use super::stream::Stream;
use super::transfer::{self, Direction, HostBytes, Place};
use super::{OutsideCapture, allocating, call};
use crate::check::linear::Strides;
use crate::copy::Area;
use crate::state::uses::Marker;
use crate::{Error, Result};

/// Zeroed, page-aligned memory that every context sees as pinned. Its owner drops it while its context lives.
pub(super) struct Pages {
    start: *mut c_void,
    bytes: usize,
}

// SAFETY: it owns its memory, as a `Box<[u8]>` does.
unsafe impl Send for Pages {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pages {}

impl Pages {
    pub fn new(context: &CudaContext, bytes: usize) -> Result<Self> {
        enter(context.cu_ctx())?;
        let (mut start, _outside) = (ptr::null_mut(), OutsideCapture::enter());
        // SAFETY: the out-pointer is valid. At least one byte is asked for, so that the result is never null.
        allocating(bytes, unsafe {
            call!(cuMemHostAlloc(&mut start, bytes.max(1), sys::CU_MEMHOSTALLOC_PORTABLE))
        })?;
        // SAFETY: the memory is new, and that long.
        unsafe { start.write_bytes(0, bytes) };
        Ok(Self { start, bytes })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the memory is initialized, and its owner lends it only while no copy is queued on it.
        unsafe { slice::from_raw_parts(self.start.cast(), self.bytes) }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and all of it is borrowed.
        unsafe { self.part(0..self.bytes) }
    }

    /// # Safety
    ///
    /// Nothing else uses that range while the result lives.
    #[allow(clippy::mut_from_ref, reason = "threads share the pages, and each has its own range")]
    pub unsafe fn part(&self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.bytes);
        // SAFETY: the range is initialized memory of ours, and the caller keeps it exclusive.
        unsafe { slice::from_raw_parts_mut(self.start.cast::<u8>().wrapping_add(range.start), range.len()) }
    }

    /// Queues a copy between a claimed area and its packed texels, which start `offset` bytes into this memory.
    ///
    /// # Safety
    ///
    /// Those bytes are neither used nor dropped until `stream` has done what is queued, also after an error.
    #[inline]
    pub unsafe fn queue(
        &self,
        stream: Stream<'_>,
        direction: Direction,
        offset: usize,
        area: Area<'_>,
    ) -> Result<()> {
        let strides = Strides::packed(area.size, area.texel_bytes());
        // SAFETY: the caller leaves those bytes alone.
        let bytes = HostBytes::Exclusive(unsafe { self.part(offset..offset + area.bytes()) });
        let (from, to) = direction.order(Place::Host { bytes, strides }, Place::Device(area.place()));
        // SAFETY: the caller keeps the host memory.
        unsafe { transfer::queue(stream, from, to, area.size, area.texel_bytes(), &OutsideCapture::enter()) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let _outside = OutsideCapture::enter();
        // SAFETY: this is the only owner, and no copy is queued on it.
        unsafe { sys::cuMemFreeHost(self.start) };
    }
}

/// Pinned memory that keeps its context alive.
pub(crate) struct PinnedBytes {
    pages: Pages,
    context: Arc<CudaContext>,
}

impl PinnedBytes {
    pub fn zeros(context: &Arc<CudaContext>, bytes: usize) -> Result<Self> {
        Ok(Self { pages: Pages::new(context, bytes)?, context: context.clone() })
    }

    pub fn bytes(&self) -> &[u8] {
        self.pages.bytes()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.pages.bytes_mut()
    }

    /// Queues a copy between this memory, as packed texels, and a claimed area.
    #[inline]
    pub fn start(self, stream: Stream<'_>, direction: Direction, area: Area<'_>) -> Result<InFlight> {
        // SAFETY: the memory moves behind an event that follows the copy, or the stream is waited for.
        let queued = unsafe { self.pages.queue(stream, direction, 0, area) };
        match queued.and_then(|()| stream.mark()) {
            Ok(event) => Ok(InFlight { bytes: Some(self), copy: Some((event, stream.context().clone())) }),
            Err(error) => {
                if stream.synchronize() == Err(Error::Capturing) {
                    // Another thread's graph may have taken the copy, and can replay it at any time.
                    mem::forget(self);
                }
                Err(error)
            }
        }
    }
}

impl Drop for PinnedBytes {
    fn drop(&mut self) {
        // It fails only once the driver has shut down, and that has freed everything.
        let _ = enter(self.context.cu_ctx());
    }
}

/// Pinned memory that a queued copy may be using. Dropping it waits.
pub(crate) struct InFlight {
    bytes: Option<PinnedBytes>,
    /// An event behind the copy, and what keeps that event alive.
    copy: Option<(Event, Arc<CudaContext>)>,
}

impl InFlight {
    pub fn idle(bytes: PinnedBytes) -> Self {
        Self { bytes: Some(bytes), copy: None }
    }

    pub fn event(&self) -> Option<&Event> {
        self.copy.as_ref().map(|(event, _)| event)
    }

    pub fn is_done(&self) -> bool {
        self.event().is_none_or(Marker::is_done)
    }

    pub fn wait(mut self) -> Result<PinnedBytes> {
        self.event().map_or(Ok(()), Event::synchronize)?;
        self.copy = None;
        Ok(self.bytes.take().expect("taken only here"))
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // A failure means that the context has faulted, and no copy is running.
        let _ = self.event().map(Event::synchronize);
    }
}
