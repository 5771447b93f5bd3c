//! A use of cudarc's memory on a stream.

use std::sync::Arc;

use cudarc::driver::sys::{CUdeviceptr, CUevent};
use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use super::slice_objects::SliceObject;
use super::stream::Stream;
use crate::error::{Error, Result};
use crate::plan::sampler_state::{Resource, SamplerState};
use crate::sys::event::Event;
use crate::sys::slice::{Settled, SliceBorrow};
use crate::sys::stream::{self, StreamKind};

/// A use of one of cudarc's slices. It takes part in cudarc's own ordering. That may be switched off, and the slice is
/// freed on its own stream, so the use also joins that stream before and after.
///
/// If that is the per-thread stream, it means this thread's, as it does to cudarc. While cudarc orders nothing, the
/// slice's event for readers orders texref's uses on different threads.
pub struct SliceUse<'a> {
    memory: Settled,
    bytes: usize,
    writes: bool,
    /// Whether each use waits for `memory`'s event, and records it.
    passes_threads: bool,
    home: &'a Arc<CudaStream>,
    stream: Stream<'a>,
    object: Option<SliceObject>,
}

impl<'a> SliceUse<'a> {
    #[inline]
    pub(crate) fn new<'memory: 'a>(stream: Stream<'a>, range: SliceBorrow<'memory>) -> Result<Self> {
        let home = range.memory().home();
        with_home(stream, home, |home| stream.join(home))?;
        let passes_threads = stream::kind(home) == StreamKind::PerThread
            && !home.context().is_managing_stream_synchronization();
        let range = if passes_threads { range.into_shared() } else { range };
        let (bytes, writes) = (range.memory().bytes(), matches!(range, SliceBorrow::Exclusive(_)));
        let (memory, home) = range.settle(stream.cuda());
        // cudarc skips its waits while it holds an earlier error.
        stream.context().check_err()?;
        if passes_threads && !memory.event.is_null() {
            // SAFETY: the borrowed slice owns the event.
            unsafe { follow_readers(stream, memory.event) }?;
            // If another thread is capturing a read of the slice, that has drawn in this stream.
            Stream::new(stream.cuda())?;
        }
        Ok(Self { memory, bytes, writes, passes_threads, home, stream, object: None })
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

    /// The handle of a texture object over the slice, which lives until the work queued under this use is done.
    /// A buffer may start at an aligned address before the slice.
    #[inline]
    pub(crate) fn object(&mut self, resource: Resource, sampler: &SamplerState) -> Result<u64> {
        let end = match resource {
            Resource::Linear { address, bytes, .. } => address + bytes as u64,
            Resource::Pitched { address, format, extent: [width, height], pitch } => {
                address + ((height - 1) * pitch + width * format.size()) as u64
            }
            Resource::Array(_) | Resource::MipmappedArray(_) => unreachable!("a slice is linear memory"),
        };
        assert!(self.stream.is_in(self.context()) && self.object.is_none());
        assert!((self.address()..=self.address() + self.bytes as u64).contains(&end));
        // SAFETY: it ends inside the borrowed slice, which is of that context.
        let object = unsafe { SliceObject::new(self.stream, resource, sampler) }?;
        Ok(self.object.insert(object).handle)
    }

    /// The context of its object, if it has one that needs an event behind its work.
    #[inline]
    pub(crate) fn object_context(&self) -> Option<&Context> {
        self.object.as_ref()?.context.as_ref()
    }

    /// Ends the use with an event that follows its work on its stream.
    #[inline]
    pub(crate) fn end_at(mut self, event: &Event) {
        if let Some(object) = self.object.take() {
            object.give_back(self.stream, Some(event));
        }
    }

    /// The event that later uses wait for, if any do.
    #[inline]
    fn awaited_event(&self) -> Option<CUevent> {
        let is_awaited = self.passes_threads || self.context().is_managing_stream_synchronization();
        Some(self.memory.event).filter(|event| is_awaited && !event.is_null())
    }

    fn precede_later_uses(&self, stream: Stream<'_>) -> Result<()> {
        with_home(stream, self.home, |home| home.join(stream))?;
        let Some(event) = self.awaited_event() else { return Ok(()) };
        stream.continued_in(self.context(), |stream| {
            if !self.writes {
                // cudarc has one event for all readers, which must go on standing for the one before.
                // SAFETY: the borrowed slice owns the event.
                unsafe { follow_readers(stream, event) }?;
            }
            // SAFETY: as above.
            unsafe { stream::record(stream.cuda(), event) }
        })
    }
}

impl Drop for SliceUse<'_> {
    fn drop(&mut self) {
        if let Some(object) = self.object.take() {
            object.give_back(self.stream, None);
        }
        if (self.awaited_event().is_some() || !self.stream.is_same(self.home))
            && let Ok(stream) = Stream::new(self.stream.cuda())
            && self.precede_later_uses(stream).is_err()
        {
            let _ = stream.synchronize();
        }
    }
}

/// Makes `stream` wait for a slice's event for readers, which cudarc may have recorded in a capture. If that capture has
/// ended, the event stands for nothing.
///
/// # Safety
///
/// The event is alive.
#[inline]
unsafe fn follow_readers(stream: Stream<'_>, event: CUevent) -> Result<()> {
    // SAFETY: the caller vouches for the event.
    match unsafe { stream::wait(stream.cuda(), event) } {
        Err(Error::Capturing) => Ok(()),
        outcome => outcome,
    }
}

/// Runs `join` on a slice's own stream, unless that is `stream`.
#[inline]
fn with_home(
    stream: Stream<'_>,
    home: &Arc<CudaStream>,
    join: impl FnOnce(Stream<'_>) -> Result<()>,
) -> Result<()> {
    if stream.is_same(home) { Ok(()) } else { join(Stream::new(home)?) }
}
