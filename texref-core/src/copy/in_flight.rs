//! Copies between pinned memory and the device that are only queued.

use std::mem;
use std::sync::Arc;

use cudarc::driver::CudaContext;

use super::device_box::DeviceBox;
use super::driver::copy::queue_with_host;
use super::host_bytes::HostBytes;
use crate::error::{Error, Result};
use crate::plan::direction::Direction;
use crate::plan::uses::Marker;
use crate::sys::capture::OutsideCapture;
use crate::sys::context::enter;
use crate::sys::event::Event;
use crate::sys::pinned::Pages;

/// Queues a copy between a box and its packed texels, which start `offset` bytes into `pages`.
///
/// # Safety
///
/// Those bytes are neither used nor dropped until the stream has done what is queued, also after an error.
#[inline]
pub(super) unsafe fn queue_packed(
    pages: &Pages,
    offset: usize,
    direction: Direction,
    device: DeviceBox<'_>,
) -> Result<()> {
    // SAFETY: the caller leaves those bytes alone.
    let bytes = unsafe { pages.part(offset..offset + device.bytes()) };
    let host =
        if direction == Direction::Upload { HostBytes::Shared(bytes) } else { HostBytes::Exclusive(bytes) };
    // SAFETY: the caller keeps them.
    unsafe { queue_with_host(host, device.packed(), device, &OutsideCapture::enter()) }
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

    /// Queues a copy between this memory, as packed texels, and a box.
    #[inline]
    pub fn start(self, direction: Direction, device: DeviceBox<'_>) -> Result<InFlight> {
        let stream = device.stream();
        // SAFETY: the memory moves behind an event that follows the copy, or the stream is waited for.
        let queued = unsafe { queue_packed(&self.pages, 0, direction, device) };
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
        let _ = enter(&self.context);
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
