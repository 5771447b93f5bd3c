//! Streams and events.

use std::ptr;
use std::sync::{Arc, Weak};

use cudarc::driver::sys::{self, CUevent, CUevent_flags, CUresult, CUstream, CUstreamCaptureStatus};
use cudarc::driver::{CudaContext, CudaStream};

use super::context::enter;
use super::{OutsideCapture, call, none_on};
use crate::state::uses::Queue;
use crate::{Error, Result};

/// `CU_STREAM_LEGACY` and `CU_STREAM_PER_THREAD`.
const LEGACY: usize = 1;
const PER_THREAD: usize = 2;

thread_local! {
    /// Tells one thread's per-thread stream from another's, whose handles are equal.
    static THREAD: Arc<()> = Arc::new(());
}

/// An event without timing.
pub(crate) struct Event(CUevent);

// SAFETY: driver handles may be used from any thread, and the driver locks around each event call.
unsafe impl Send for Event {}
// SAFETY: as for `Send`.
unsafe impl Sync for Event {}

impl Event {
    /// Whether the event has happened, or a fault has ended all work.
    pub fn is_done(&self) -> bool {
        self.poll().unwrap_or(true)
    }

    pub fn poll(&self) -> Result<bool> {
        let _outside = OutsideCapture::enter();
        // SAFETY: the event is alive.
        Ok(none_on(CUresult::CUDA_ERROR_NOT_READY, unsafe { call!(cuEventQuery(self.0)) })?.is_some())
    }

    /// Blocks this thread until the event has happened.
    pub fn synchronize(&self) -> Result<()> {
        let _outside = OutsideCapture::enter();
        // SAFETY: the event is alive.
        unsafe { call!(cuEventSynchronize(self.0)) }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: its owner keeps the context alive. An event may be destroyed while streams still wait for it.
        unsafe { sys::cuEventDestroy_v2(self.0) };
    }
}

/// Names a stream without keeping it alive.
pub(crate) enum StreamId {
    Legacy,
    PerThread(Weak<()>),
    Created(Weak<CudaStream>),
}

/// A stream that was not capturing a graph when this was made. It fits two registers.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'a>(Kind<'a>);

#[derive(Clone, Copy)]
enum Kind<'a> {
    Legacy(&'a Arc<CudaContext>),
    PerThread(&'a Arc<CudaContext>),
    Created(&'a Arc<CudaStream>),
}

impl<'a> Stream<'a> {
    /// Refuses a capturing stream, and leaves its capture valid.
    #[inline(always)]
    pub fn new(stream: &'a Arc<CudaStream>) -> Result<Self> {
        Self::unchecked(stream).not_capturing()
    }

    /// The stream of a launch, and whether it is capturing. Only untracked work may be queued on one that is.
    #[inline(always)]
    pub fn for_launch(stream: &'a Arc<CudaStream>) -> Result<(Self, bool)> {
        let stream = Self::unchecked(stream);
        match (stream.is_capturing()?, stream.0) {
            // A launch on the legacy stream would break the capture of another.
            (true, Kind::Legacy(_)) => Err(Error::Capturing),
            (is_capturing, _) => Ok((stream, is_capturing)),
        }
    }

    #[inline]
    fn unchecked(stream: &'a Arc<CudaStream>) -> Self {
        Self(match stream.cu_stream().addr() {
            0 | LEGACY => Kind::Legacy(stream.context()),
            PER_THREAD => Kind::PerThread(stream.context()),
            _ => Kind::Created(stream),
        })
    }

    /// The context's default stream, which is ordered with every per-thread stream.
    pub fn legacy(context: &'a Arc<CudaContext>) -> Result<Self> {
        Self::for_waiting(context).not_capturing()
    }

    /// The default stream, unchecked. Only work that an earlier check covers may be queued on it.
    pub(super) fn for_waiting(context: &'a Arc<CudaContext>) -> Self {
        Self(Kind::Legacy(context))
    }

    #[inline(always)]
    pub fn not_capturing(self) -> Result<Self> {
        if self.is_capturing()? { Err(Error::Capturing) } else { Ok(self) }
    }

    #[inline(always)]
    fn is_capturing(self) -> Result<bool> {
        // Only the default handles need a current context.
        let stream = if let Kind::Created(stream) = self.0 { stream.cu_stream() } else { self.enter()? };
        let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        // SAFETY: the stream is alive and the out-pointer is valid. Asking never invalidates a capture.
        let asked = unsafe { call!(cuStreamIsCapturing(stream, &mut status)) };
        // That error is the legacy stream's answer while a stream that it is ordered with captures.
        Ok(none_on(CUresult::CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, asked)?.is_none()
            || status != CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE)
    }

    #[inline]
    pub fn context(self) -> &'a Arc<CudaContext> {
        match self.0 {
            Kind::Legacy(context) | Kind::PerThread(context) => context,
            Kind::Created(stream) => stream.context(),
        }
    }

    #[inline]
    pub fn is_in(self, context: &CudaContext) -> bool {
        self.context().cu_ctx() == context.cu_ctx()
    }

    /// Whether `other` is this stream, if both are used on one thread.
    #[inline]
    pub fn is_same(self, other: &Arc<CudaStream>) -> bool {
        self.equals(Stream::unchecked(other))
    }

    #[inline]
    fn equals(self, other: Stream<'_>) -> bool {
        self.handle() == other.handle() && self.is_in(other.context())
    }

    #[inline]
    pub fn is_per_thread(self) -> bool {
        matches!(self.0, Kind::PerThread(_))
    }

    #[inline]
    fn handle(self) -> CUstream {
        match self.0 {
            Kind::Legacy(_) => ptr::null_mut(),
            Kind::PerThread(_) => ptr::without_provenance_mut(PER_THREAD),
            Kind::Created(stream) => stream.cu_stream(),
        }
    }

    /// Makes the stream's context current, which gives the default handles their meaning, and returns the handle.
    #[inline]
    pub(super) fn enter(self) -> Result<CUstream> {
        enter(self.context().cu_ctx())?;
        Ok(self.handle())
    }

    /// Orders this stream's later work after all that `other` has queued. Their contexts may differ.
    #[inline(always)]
    pub fn join(&self, other: &Stream<'_>) -> Result<()> {
        if self.equals(*other) { Ok(()) } else { self.join_another(*other) }
    }

    fn join_another(self, other: Stream<'_>) -> Result<()> {
        self.wait(&other.mark()?)
    }

    /// A new event that follows all that is queued.
    pub fn mark(&self) -> Result<Event> {
        let event = self.new_event()?;
        self.record(&event)?;
        Ok(event)
    }

    /// Blocks this thread until the stream is idle.
    pub fn synchronize(&self) -> Result<()> {
        self.wait_until_idle(&OutsideCapture::enter())
    }

    #[inline]
    pub(super) fn wait_until_idle(self, _: &OutsideCapture) -> Result<()> {
        let stream = self.enter()?;
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamSynchronize(stream)) }
    }
}

impl Queue for Stream<'_> {
    type Id = StreamId;
    type Event = Event;

    fn id(&self) -> StreamId {
        match self.0 {
            Kind::Legacy(_) => StreamId::Legacy,
            Kind::PerThread(_) => StreamId::PerThread(THREAD.try_with(Arc::downgrade).unwrap_or_default()),
            Kind::Created(stream) => StreamId::Created(Arc::downgrade(stream)),
        }
    }

    #[inline]
    fn is(&self, id: &StreamId) -> bool {
        match (self.0, id) {
            (Kind::Legacy(_), StreamId::Legacy) => true,
            (Kind::PerThread(_), StreamId::PerThread(thread)) => is_this_thread(thread),
            // The `Weak` keeps its address from being reused, which the driver's handle could be.
            (Kind::Created(stream), StreamId::Created(other)) => Arc::as_ptr(stream) == other.as_ptr(),
            _ => false,
        }
    }

    fn is_gone(&self, id: &StreamId) -> bool {
        match id {
            StreamId::Legacy => false,
            StreamId::PerThread(thread) => thread.strong_count() == 0,
            StreamId::Created(stream) => stream.strong_count() == 0,
        }
    }

    fn new_event(&self) -> Result<Event> {
        self.enter()?;
        let mut event = ptr::null_mut();
        // SAFETY: the out-pointer is valid, and the stream's context is current.
        unsafe { call!(cuEventCreate(&mut event, CUevent_flags::CU_EVENT_DISABLE_TIMING as u32)) }?;
        Ok(Event(event))
    }

    #[inline]
    fn record(&self, event: &Event) -> Result<()> {
        let stream = self.enter()?;
        // SAFETY: both are alive. The driver refuses an event of another context.
        unsafe { call!(cuEventRecord(event.0, stream)) }
    }

    fn record_on(&self, id: &StreamId, event: &Event) -> Result<bool> {
        let created;
        let kind = match id {
            StreamId::Legacy => Kind::Legacy(self.context()),
            StreamId::PerThread(thread) if is_this_thread(thread) => Kind::PerThread(self.context()),
            StreamId::PerThread(_) => return Ok(false),
            StreamId::Created(stream) => {
                created = stream.upgrade();
                let Some(stream) = &created else { return Ok(false) };
                Kind::Created(stream)
            }
        };
        Stream(kind).not_capturing()?.record(event)?;
        Ok(true)
    }

    fn wait(&self, event: &Event) -> Result<()> {
        let stream = self.enter()?;
        // SAFETY: both are alive. A stream may wait for an event of any context.
        unsafe { call!(cuStreamWaitEvent(stream, event.0, 0)) }
    }

    fn is_done(&self, event: &Event) -> bool {
        event.is_done()
    }

    fn finish_all(&self) -> Result<()> {
        self.enter()?;
        // SAFETY: the context is current.
        let finished = unsafe { call!(cuCtxSynchronize()) };
        // Unlike a fault, that refusal leaves kernels running.
        none_on(CUresult::CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, finished)?.ok_or(Error::Capturing)
    }
}

fn is_this_thread(thread: &Weak<()>) -> bool {
    THREAD.try_with(|this| Arc::as_ptr(this) == thread.as_ptr()).unwrap_or(false)
}
