//! A use of cudarc's memory on a stream.

use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use super::retained::pending_on;
use super::stream::Stream;
use crate::error::Result;
use crate::plan::sampler_state::{Resource, SamplerState};
use crate::sys::object::Object;
use crate::sys::slice::{Settled, SliceBorrow};
use crate::sys::stream::{self, StreamKind};

/// A use of one of cudarc's slices. It takes part in cudarc's own ordering. That may be switched off, and the slice is
/// freed on its own stream, so the use also joins that stream before and after.
pub struct SliceUse<'a> {
    memory: Settled,
    bytes: usize,
    writes: bool,
    home: &'a Arc<CudaStream>,
    stream: Stream<'a>,
    object: Option<Box<(Context, Object)>>,
}

impl<'a> SliceUse<'a> {
    #[inline]
    pub(crate) fn new<'memory: 'a>(stream: Stream<'a>, range: SliceBorrow<'memory>) -> Result<Self> {
        with_home(stream, range.memory().home(), |home| stream.join(home))?;
        let (bytes, writes) = (range.memory().bytes(), matches!(range, SliceBorrow::Exclusive(_)));
        let (memory, home) = range.settle(stream.cuda());
        // cudarc skips its waits while it holds an earlier error.
        stream.context().check_err()?;
        Ok(Self { memory, bytes, writes, home, stream, object: None })
    }

    #[inline]
    pub(crate) fn address(&self) -> CUdeviceptr {
        self.memory.address
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub(crate) fn stream(&self) -> Stream<'a> {
        self.stream
    }

    /// The slice's own context.
    #[inline]
    pub(crate) fn context(&self) -> &'a Arc<CudaContext> {
        self.home.context()
    }

    /// Makes an object that lives until the work queued under this use is done.
    pub(crate) fn object(&mut self, resource: Resource, sampler: Option<&SamplerState>) -> Result<u64> {
        let context = Context::of(self.stream.context())?;
        let object = Object::new(&context.cuda, resource, sampler)?;
        Ok(self.object.insert(Box::new((context, object))).1.handle())
    }

    fn precede_later_uses(&self, stream: Stream<'_>) -> Result<()> {
        with_home(stream, self.home, |home| home.join(stream))?;
        let event = self.memory.event;
        if event.is_null() || !self.context().is_managing_stream_synchronization() {
            return Ok(());
        }
        stream.continued_in(self.context(), |stream| {
            if !self.writes {
                // cudarc has one event for all readers, which must go on standing for the one before.
                // SAFETY: the borrowed slice owns the event.
                unsafe { stream::wait(stream.cuda(), event) }?;
            }
            // SAFETY: as above.
            unsafe { stream::record(stream.cuda(), event) }
        })
    }
}

impl Drop for SliceUse<'_> {
    fn drop(&mut self) {
        if let Some(kept) = self.object.take() {
            let (context, object) = *kept;
            context.drop_after(vec![pending_on(self.stream)], object);
        }
        if let Ok(stream) = Stream::new(self.stream.cuda())
            && self.precede_later_uses(stream).is_err()
        {
            let _ = stream.synchronize();
        }
    }
}

/// Runs `join` on a slice's own stream, unless that is `stream`. A per-thread stream could be any thread's, so the
/// legacy stream, which is ordered with them all, stands for it.
#[inline]
fn with_home(
    stream: Stream<'_>,
    home: &Arc<CudaStream>,
    join: impl FnOnce(Stream<'_>) -> Result<()>,
) -> Result<()> {
    match stream::kind(home) {
        StreamKind::PerThread => join(Stream::new(&home.context().default_stream())?),
        _ if stream.is_same(home) => Ok(()),
        _ => join(Stream::new(home)?),
    }
}
