//! Events, which each context reuses because making one costs as much as recording it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{mem, ptr};

use cudarc::driver::CudaStream;
use cudarc::driver::sys::{self, CUevent, CUevent_flags, CUresult};

use super::call::{call, none_on};
use super::capture::OutsideCapture;
use super::lock::lock;
use super::patience::poll_until;
use super::stream;
use crate::error::Result;
use crate::plan::uses::Marker;

#[derive(Clone, Copy)]
struct Handle(CUevent);

// SAFETY: driver handles may be used from any thread, and the driver locks around each event call.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

/// One context's idle events. Dropping it calls no driver, so it may outlive the context, which frees them.
#[derive(Default)]
pub(crate) struct EventPool {
    idle: Mutex<Vec<Handle>>,
    recorded: AtomicU64,
}

impl EventPool {
    /// An event behind all that is queued on `stream`.
    ///
    /// # Safety
    ///
    /// The stream is of this pool's context, and the event is used only while that lives.
    #[inline]
    pub(crate) unsafe fn record(self: &Arc<Self>, stream: &CudaStream) -> Result<Event> {
        let idle = lock(&self.idle).pop();
        let handle = idle.map_or_else(|| create(stream), Ok)?;
        let number = self.recorded.fetch_add(1, Ordering::AcqRel);
        let event = Recorded { handle, number, pool: self.clone() };
        // SAFETY: the event is alive, as its context is.
        unsafe { stream::record(stream, handle.0) }?;
        Ok(Event(Arc::new(event)))
    }

    /// Destroys the idle events.
    ///
    /// # Safety
    ///
    /// Their context is alive.
    pub(crate) unsafe fn release(&self) {
        for Handle(event) in mem::take(&mut *lock(&self.idle)) {
            // SAFETY: nothing else has the handle. An event may be destroyed while streams still wait for it.
            unsafe { sys::cuEventDestroy_v2(event) };
        }
    }
}

#[cold]
fn create(stream: &CudaStream) -> Result<Handle> {
    stream::enter(stream)?;
    let mut event = ptr::null_mut();
    // SAFETY: the out-pointer is valid.
    unsafe { call!(cuEventCreate(&mut event, CUevent_flags::CU_EVENT_DISABLE_TIMING as u32)) }?;
    Ok(Handle(event))
}

/// A point in a stream's work, which never moves. It is used only while its context lives.
#[derive(Clone)]
pub(crate) struct Event(Arc<Recorded>);

struct Recorded {
    handle: Handle,
    /// Taken after its work was queued, and before it was recorded. So it follows the work of each lower number on
    /// its stream, even if threads race.
    number: u64,
    pool: Arc<EventPool>,
}

impl Drop for Recorded {
    fn drop(&mut self) {
        lock(&self.pool.idle).push(self.handle);
    }
}

impl Event {
    /// Makes `stream`, which may be of any context, wait for it.
    pub fn precede(&self, stream: &CudaStream) -> Result<()> {
        // SAFETY: the event is alive.
        unsafe { stream::wait(stream, self.handle()) }
    }

    fn handle(&self) -> CUevent {
        self.0.handle.0
    }

    pub fn poll(&self) -> Result<bool> {
        let _outside = OutsideCapture::enter();
        // SAFETY: the event is alive.
        Ok(none_on(CUresult::CUDA_ERROR_NOT_READY, unsafe { call!(cuEventQuery(self.handle())) })?.is_some())
    }

    /// Blocks this thread until the event has happened.
    pub fn synchronize(&self) -> Result<()> {
        poll_until(|| self.poll())
    }
}

impl Marker for Event {
    /// A fault has ended all work, so that counts as done.
    fn is_done(&self) -> bool {
        self.poll().unwrap_or(true)
    }

    fn covers(&self, other: &Self) -> bool {
        self.0.number >= other.0.number
    }
}
