//! Streams, and the guards that keep texref's work out of a graph capture.
//!
//! Another thread may begin a capture on a stream at any moment. So a stream is checked before it is used, and again
//! after an event is recorded on it: an event that was captured would draw whatever waits for it into the graph.

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use super::per_thread;
use super::private_streams::{Purpose, private_stream};
use crate::error::{Error, Result};
use crate::sys::capture::OutsideCapture;
use crate::sys::event::{Event, EventPool};
use crate::sys::stream::{self, StreamKind};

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
        if stream.kind() == StreamKind::PerThread {
            per_thread::finish_at_thread_exit(stream.context())?;
        }
        match (stream::is_capturing(stream.0)?, stream.kind()) {
            // A launch on the legacy stream would break the capture of another.
            (true, StreamKind::Legacy) => Err(Error::Capturing),
            (is_capturing, _) => Ok((stream, is_capturing)),
        }
    }

    /// Refuses a stream on which another thread has begun a capture since this was made. Work that was queued
    /// meanwhile may be in that graph, and not running.
    #[inline]
    pub fn confirm(self) -> Result<()> {
        match self.kind() {
            StreamKind::Created if stream::is_capturing(self.0)? => Err(Error::Capturing),
            StreamKind::PerThread if per_thread::is_past_exit() => self.synchronize(),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn cuda(self) -> &'a Arc<CudaStream> {
        self.0
    }

    #[inline(always)]
    pub fn kind(self) -> StreamKind {
        stream::kind(self.0)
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
            (StreamKind::Legacy, StreamKind::Legacy) => true,
            _ => self.0.cu_stream() == other.cu_stream(),
        };
        is_same_handle && self.is_in(other.context())
    }

    /// Orders this stream's later work after all that `other` has queued. Their contexts may differ.
    #[inline(always)]
    pub fn join(self, other: Stream<'_>) -> Result<()> {
        if self.is_same(other.0) { Ok(()) } else { other.mark()?.precede(self.0) }
    }

    /// Runs `work` on a stream of `context` that follows this one: this one if it can be, or else texref's own.
    #[inline(always)]
    pub fn continued_in<R>(
        self,
        context: &Arc<CudaContext>,
        work: impl FnOnce(Stream<'_>) -> Result<R>,
    ) -> Result<R> {
        let private =
            if self.is_in(context) { None } else { Some(private_stream(context, Purpose::Crossing)?) };
        let continued = private.as_ref().map_or(self, Stream);
        continued.join(self)?;
        work(continued)
    }

    /// An event behind all that is queued.
    pub fn mark(self) -> Result<Event> {
        self.mark_with(&Context::of(self.context())?)
    }

    /// Like [`mark`](Self::mark), and quicker if `known` is this stream's context.
    #[inline]
    pub fn mark_with(self, known: &Context) -> Result<Event> {
        if !self.is_in(&known.cuda) {
            return self.mark();
        }
        // SAFETY: the pool is that of the stream's context. Whatever keeps an event keeps its context alive, or is
        // forgotten when that ends.
        let event = unsafe { known.local::<Arc<EventPool>>().record(self.0) }?;
        self.confirm().map(|()| event)
    }

    /// Blocks this thread until the stream is idle.
    pub fn synchronize(self) -> Result<()> {
        stream::synchronize(self.0, &OutsideCapture::enter())
    }

    /// Likewise for the program's own work, which may be long. It leaves the core to other threads meanwhile.
    pub fn await_earlier_work(self) -> Result<()> {
        stream::synchronize_patiently(self.0, &OutsideCapture::enter())
    }
}
