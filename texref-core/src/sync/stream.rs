//! Streams, and the guards that keep texref's work out of a graph capture.
//!
//! Another thread may begin a capture on a stream at any moment. So a stream is checked before it is used, and again
//! after an event is recorded on it: an event that was captured would draw whatever waits for it into the graph.

use std::sync::{Arc, Weak};

use cudarc::driver::sys::{CUevent, CUresult, CUstream, CUstreamCaptureStatus};
use cudarc::driver::{CudaContext, CudaStream};

use super::context::{Context, enter};
use super::event::Event;
use super::per_thread::{self, ThreadId};
use super::retained::RetainedStream;
use super::{OutsideCapture, call, none_on};
use crate::state::uses::{self, Queue};
use crate::{Error, Result};

/// How far a use's work reaches on its stream.
pub(crate) type Pending = uses::Pending<RetainedStream>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Legacy,
    PerThread,
    Created,
}

/// Names a stream without keeping it alive. The default streams come with their context's handle.
pub(crate) enum StreamId {
    Legacy(usize),
    PerThread(usize, ThreadId),
    /// The `Weak` keeps its address from being reused, which the driver's handle could be.
    Created(Weak<CudaStream>),
}

/// A stream that was not capturing a graph when this was made.
#[derive(Clone, Copy)]
pub(crate) struct Stream<'a>(&'a Arc<CudaStream>);

impl<'a> Stream<'a> {
    /// Refuses a capturing stream, and leaves its capture valid.
    #[inline(always)]
    pub fn new(stream: &'a Arc<CudaStream>) -> Result<Self> {
        match Self::for_launch(stream)? {
            (stream, false) => Ok(stream),
            (_, true) => Err(Error::Capturing),
        }
    }

    /// The stream of a launch, and whether it is capturing. Only untracked work may be queued on one that is.
    #[inline(always)]
    pub fn for_launch(stream: &'a Arc<CudaStream>) -> Result<(Self, bool)> {
        let stream = Self(stream);
        if stream.kind() == Kind::PerThread {
            per_thread::finish_at_thread_exit(stream.context())?;
        }
        match (stream.is_capturing()?, stream.kind()) {
            // A launch on the legacy stream would break the capture of another.
            (true, Kind::Legacy) => Err(Error::Capturing),
            (is_capturing, _) => Ok((stream, is_capturing)),
        }
    }

    /// Refuses a stream on which another thread has begun a capture since this was made. Work that was queued
    /// meanwhile may be in that graph, and not running.
    #[inline]
    pub fn confirm(self) -> Result<()> {
        match self.kind() {
            Kind::Created if self.is_capturing()? => Err(Error::Capturing),
            Kind::PerThread if per_thread::is_past_exit() => self.synchronize(),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn is_capturing(self) -> Result<bool> {
        // Only the default handles need a current context.
        let stream = if self.kind() == Kind::Created { self.0.cu_stream() } else { self.enter()? };
        let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        // SAFETY: the stream is alive and the out-pointer is valid. Asking never invalidates a capture.
        let asked = unsafe { call!(cuStreamIsCapturing(stream, &mut status)) };
        match asked {
            // That is the legacy stream's answer while a stream that it is ordered with captures.
            Err(Error::Capturing) => Ok(true),
            asked => asked.map(|()| status != CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE),
        }
    }

    /// The stream as cudarc has it, without a check.
    pub(super) fn unchecked(stream: &'a Arc<CudaStream>) -> Self {
        Self(stream)
    }

    #[inline]
    pub fn cuda(self) -> &'a Arc<CudaStream> {
        self.0
    }

    #[inline(always)]
    pub(super) fn kind(self) -> Kind {
        // `CU_STREAM_LEGACY` is 1, and `CU_STREAM_PER_THREAD` is 2.
        match self.0.cu_stream().addr() {
            0 | 1 => Kind::Legacy,
            2 => Kind::PerThread,
            _ => Kind::Created,
        }
    }

    #[inline]
    pub fn context(self) -> &'a Arc<CudaContext> {
        self.0.context()
    }

    #[inline]
    pub fn is_in(self, context: &CudaContext) -> bool {
        self.context().cu_ctx() == context.cu_ctx()
    }

    /// Whether `other` is this stream, if both are used on one thread.
    #[inline]
    pub fn is_same(self, other: &Arc<CudaStream>) -> bool {
        let is_same_handle = match (self.kind(), Stream(other).kind()) {
            (Kind::Legacy, Kind::Legacy) => true,
            _ => self.0.cu_stream() == other.cu_stream(),
        };
        is_same_handle && self.is_in(other.context())
    }

    /// Makes the stream's context current, which gives the default handles their meaning, and returns the handle.
    #[inline]
    pub(super) fn enter(self) -> Result<CUstream> {
        enter(self.context().cu_ctx())?;
        Ok(self.0.cu_stream())
    }

    /// Orders this stream's later work after all that `other` has queued. Their contexts may differ.
    #[inline(always)]
    pub fn join(self, other: Stream<'_>) -> Result<()> {
        if self.is_same(other.0) { Ok(()) } else { self.wait(&other.mark()?) }
    }

    /// Runs `work` on a stream of `context` that follows this one: this one if it can be, or else texref's own.
    #[inline(always)]
    pub fn continued_in<R>(
        self,
        context: &Arc<CudaContext>,
        work: impl FnOnce(Stream<'_>) -> Result<R>,
    ) -> Result<R> {
        let private = if self.is_in(context) { None } else { Some(Context::of(context)?.private_stream()?) };
        let continued = private.as_ref().map_or(self, Stream);
        continued.join(self)?;
        work(continued)
    }

    /// An event behind all that is queued.
    #[inline]
    pub fn mark(self) -> Result<Event> {
        let (events, stream) = (Context::events_of(self.context())?, self.enter()?);
        // SAFETY: the stream is alive, and its context is the pool's and is current.
        let event = unsafe { events.record(stream) }?;
        self.confirm().map(|()| event)
    }

    /// What stands for all that is queued: an event, or if none can be had, the stream itself.
    pub fn pending(self) -> Pending {
        let event = Stream::new(self.0).and_then(Stream::mark);
        event.map_or_else(|_| Pending::Open(RetainedStream::new(self)), Pending::Until)
    }

    /// # Safety
    ///
    /// The event is alive. It may be of any context.
    #[inline]
    pub(super) unsafe fn wait_for_raw(self, event: CUevent) -> Result<()> {
        let stream = self.enter()?;
        // SAFETY: both are alive.
        refuse_captured(unsafe { call!(cuStreamWaitEvent(stream, event, 0)) })
    }

    /// Blocks this thread until the stream is idle.
    pub fn synchronize(self) -> Result<()> {
        self.wait_until_idle(&OutsideCapture::enter())
    }

    #[inline]
    pub(super) fn wait_until_idle(self, _: &OutsideCapture) -> Result<()> {
        let stream = self.enter()?;
        // SAFETY: the stream is alive.
        unsafe { call!(cuStreamSynchronize(stream)) }
    }
}

/// Names the driver's refusal of a live event, which was recorded in a capture that has ended.
pub(super) fn refuse_captured<T>(result: Result<T>) -> Result<T> {
    none_on(CUresult::CUDA_ERROR_INVALID_VALUE, result)?.ok_or(Error::Capturing)
}

impl Queue for Stream<'_> {
    type Id = StreamId;
    type Retained = RetainedStream;

    fn id(&self) -> StreamId {
        let context = self.context().cu_ctx().addr();
        match self.kind() {
            Kind::Legacy => StreamId::Legacy(context),
            Kind::PerThread => StreamId::PerThread(context, ThreadId::current()),
            Kind::Created => StreamId::Created(Arc::downgrade(self.0)),
        }
    }

    #[inline]
    fn is(&self, id: &StreamId) -> bool {
        let is = |kind, context: usize| self.kind() == kind && self.context().cu_ctx().addr() == context;
        match id {
            StreamId::Legacy(context) => is(Kind::Legacy, *context),
            StreamId::PerThread(context, thread) => is(Kind::PerThread, *context) && thread.is_current(),
            StreamId::Created(stream) => Arc::as_ptr(self.0) == stream.as_ptr(),
        }
    }

    fn wait(&self, event: &Event) -> Result<()> {
        // SAFETY: the event is alive.
        unsafe { self.wait_for_raw(event.handle()) }
    }
}
