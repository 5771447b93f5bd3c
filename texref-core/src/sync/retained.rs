//! Keeps the stream of a hand-made view in reach, until an event has been recorded behind the view's launches.
//!
//! A destroyed stream could be waited for only with its whole context, and that breaks every capture in it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use super::per_thread::ThreadId;
use super::stream::Stream;
use crate::error::{Error, Result};
use crate::plan::uses::{self, Queue, Retained};
use crate::sys::call::refuse_captured;
use crate::sys::event::Event;
use crate::sys::lock::lock;
use crate::sys::stream::StreamKind;

#[derive(Clone)]
pub(crate) enum RetainedStream {
    Legacy(Arc<CudaContext>),
    PerThread(Arc<CudaContext>, ThreadId),
    Created(Arc<SoleReference>),
}

/// texref's one reference to a stream, so that the stream's count tells whether the program has any.
pub(crate) struct SoleReference(Arc<CudaStream>);

/// By the address of the stream.
static REFERENCES: Mutex<BTreeMap<usize, Weak<SoleReference>>> = Mutex::new(BTreeMap::new());

impl SoleReference {
    fn to(stream: &Arc<CudaStream>) -> Arc<Self> {
        let mut references = lock(&REFERENCES);
        let listed = references.entry(Arc::as_ptr(stream).addr()).or_default();
        listed.upgrade().unwrap_or_else(|| {
            let reference = Arc::new(Self(stream.clone()));
            *listed = Arc::downgrade(&reference);
            reference
        })
    }
}

impl Drop for SoleReference {
    fn drop(&mut self) {
        let (mut references, address) = (lock(&REFERENCES), Arc::as_ptr(&self.0).addr());
        // Another thread may have listed a successor.
        if references.get(&address).is_some_and(|listed| listed.strong_count() == 0) {
            references.remove(&address);
        }
    }
}

impl RetainedStream {
    pub fn new(stream: Stream<'_>) -> Self {
        match stream.kind() {
            StreamKind::Legacy => Self::Legacy(stream.context().clone()),
            StreamKind::PerThread => Self::PerThread(stream.context().clone(), ThreadId::current()),
            StreamKind::Created => Self::Created(SoleReference::to(stream.cuda())),
        }
    }
}

impl Retained for RetainedStream {
    type Event = Event;

    /// It fails only with [`Error::Capturing`], or after a fault.
    fn mark(&self) -> Result<Option<Event>> {
        let stream = match self {
            Self::PerThread(context, thread) if thread.is_current() => context.per_thread_stream(),
            // The legacy stream follows every thread's own.
            Self::Legacy(context) | Self::PerThread(context, _) => context.default_stream(),
            Self::Created(reference) => reference.0.clone(),
        };
        let stream = Stream::new(&stream)?;
        match stream.mark() {
            // A short capture may have both begun and ended around the recording.
            Ok(event) => Ok((!refuse_captured(event.poll())?).then_some(event)),
            Err(Error::Capturing) => Err(Error::Capturing),
            Err(_) => stream.synchronize().map(|()| None),
        }
    }

    fn is_abandoned(&self) -> bool {
        match self {
            Self::Legacy(_) => false,
            Self::PerThread(_, thread) => thread.has_ended(),
            Self::Created(reference) => Arc::strong_count(&reference.0) == 1,
        }
    }
}

/// Names a stream without keeping it alive. The default streams come with their context's handle.
pub(crate) enum StreamId {
    Legacy(usize),
    PerThread(usize, ThreadId),
    /// The `Weak` keeps its address from being reused, which the driver's handle could be.
    Created(Weak<CudaStream>),
}

impl Queue for Stream<'_> {
    type Id = StreamId;
    type Retained = RetainedStream;

    fn id(&self) -> StreamId {
        let context = self.context().cu_ctx().addr();
        match self.kind() {
            StreamKind::Legacy => StreamId::Legacy(context),
            StreamKind::PerThread => StreamId::PerThread(context, ThreadId::current()),
            StreamKind::Created => StreamId::Created(Arc::downgrade(self.cuda())),
        }
    }

    #[inline]
    fn is(&self, id: &StreamId) -> bool {
        let is = |kind, context: usize| self.kind() == kind && self.context().cu_ctx().addr() == context;
        match id {
            StreamId::Legacy(context) => is(StreamKind::Legacy, *context),
            StreamId::PerThread(context, thread) => {
                is(StreamKind::PerThread, *context) && thread.is_current()
            }
            StreamId::Created(stream) => Arc::as_ptr(self.cuda()) == stream.as_ptr(),
        }
    }

    fn wait(&self, event: &Event) -> Result<()> {
        event.precede(self.cuda())
    }
}

/// How far a use's work reaches on its stream.
pub(crate) type Pending = uses::Pending<RetainedStream>;

/// The uses of some memory by the driver's streams.
pub(crate) type StreamUses = uses::Uses<StreamId, RetainedStream>;

/// What stands for all that is queued on a stream: an event, or if none can be had, the stream itself.
/// `context` is the stream's.
#[inline]
pub(crate) fn pending_on(stream: Stream<'_>, context: &Context) -> Pending {
    let event = Stream::new(stream.cuda()).and_then(|stream| stream.mark_with(context));
    event.map_or_else(|_| Pending::Open(RetainedStream::new(stream)), Pending::Until)
}
