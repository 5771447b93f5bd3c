//! A use of cudarc's memory on a stream.

use std::sync::{Arc, Mutex};

use cudarc::driver::sys::{CUdeviceptr, CUevent, CUresult};
use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use super::slice_objects::SliceObject;
use super::stream::Stream;
use crate::error::foreign::ForeignError;
use crate::error::{Error, Result};
use crate::plan::sampler_state::{Resource, SamplerState};
use crate::sys::event::Event;
use crate::sys::lock::lock;
use crate::sys::slice::{Settled, SliceBorrow};
use crate::sys::stream::{self, StreamKind};

/// A use of one of cudarc's slices. It takes part in cudarc's own ordering. That may be switched off, and the slice is
/// freed on its own stream, so the use also joins that stream before and after.
///
/// A per-thread stream could be any thread's, so the legacy stream, which is ordered with them all, stands for it. That
/// holds up every thread. So it is taken for this thread's where cudarc orders the slice itself, or where the program
/// names the very stream that it allocated on, as cudarc's own launches then rely on that too.
pub struct SliceUse<'a> {
    memory: Settled,
    bytes: usize,
    writes: bool,
    is_unified: bool,
    home: Home<'a>,
    /// The slice's event for readers, if it is to order texref's uses of any kind across threads.
    across_threads: Option<CUevent>,
    stream: Stream<'a>,
    object: Option<SliceObject>,
}

/// The stream that a slice was allocated on.
#[derive(Clone, Copy)]
struct Home<'a> {
    stream: &'a Arc<CudaStream>,
    is_any_threads: bool,
}

impl Home<'_> {
    #[inline]
    fn is(self, stream: Stream<'_>) -> bool {
        !self.is_any_threads && stream.is_same(self.stream)
    }

    /// Runs `join` on it, unless it is `stream`.
    #[inline]
    fn join(self, stream: Stream<'_>, join: impl FnOnce(Stream<'_>) -> Result<()>) -> Result<()> {
        match self.is_any_threads {
            true => join(Stream::new(&self.stream.context().default_stream())?),
            false if self.is(stream) => Ok(()),
            false => join(Stream::new(self.stream)?),
        }
    }
}

impl<'a> SliceUse<'a> {
    #[inline]
    pub(crate) fn new<'memory: 'a>(stream: Stream<'a>, range: SliceBorrow<'memory>) -> Result<Self> {
        let (slice, writes) = (range.memory(), matches!(range, SliceBorrow::Exclusive(_)));
        let (bytes, is_per_thread) = (slice.bytes(), stream::kind(slice.home()) == StreamKind::PerThread);
        let is_any_threads = is_per_thread
            && !Arc::ptr_eq(slice.home(), stream.cuda())
            && !slice.home().context().is_managing_stream_synchronization();
        Home { stream: slice.home(), is_any_threads }.join(stream, |home| stream.join(home))?;
        let across_threads =
            (is_per_thread && !is_any_threads).then(|| slice.settle_read(stream.cuda()).event);
        let across_threads = across_threads.filter(|event| !event.is_null());
        if let Some(event) = across_threads {
            // SAFETY: the borrowed slice owns the event.
            unsafe { follow_readers(stream, event) }?;
            // If another thread is capturing a read of the slice, that has drawn in this stream.
            Stream::new(stream.cuda())?;
        }
        let is_unified = slice.is_unified();
        let (memory, home) = range.settle(stream.cuda());
        // cudarc skips its waits while it holds an earlier error.
        stream.context().check_err().map_err(|error| match error.0 {
            CUresult::CUDA_ERROR_NOT_PERMITTED if is_unified => ForeignError::NotAttached.into(),
            _ => Error::from(error),
        })?;
        let home = Home { stream: home, is_any_threads };
        Ok(Self { memory, bytes, writes, is_unified, home, across_threads, stream, object: None })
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
        self.home.stream.context()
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

    /// The slice's events that later uses wait for: the one for a writer, and the one for readers.
    #[inline]
    fn awaited_events(&self) -> [Option<CUevent>; 2] {
        let is_managed = self.is_unified || self.context().is_managing_stream_synchronization();
        match Some(self.memory.event).filter(|event| is_managed && !event.is_null()) {
            own if self.writes => [own, self.across_threads],
            own => [None, own.or(self.across_threads)],
        }
    }

    fn precede_later_uses(&self, stream: Stream<'_>) -> Result<()> {
        self.home.join(stream, |home| home.join(stream))?;
        let events @ [writer, readers] = self.awaited_events();
        if events == [None; 2] {
            return Ok(());
        }
        stream.continued_in(self.context(), |stream| {
            // SAFETY: the borrowed slice owns the event.
            writer.map_or(Ok(()), |event| unsafe { stream::record(stream.cuda(), event) })?;
            // SAFETY: as above.
            readers.map_or(Ok(()), |event| unsafe { join_readers(stream, event) })
        })
    }
}

impl Drop for SliceUse<'_> {
    fn drop(&mut self) {
        if let Some(object) = self.object.take() {
            object.give_back(self.stream, None);
        }
        if (self.awaited_events() != [None; 2] || !self.home.is(self.stream))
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

/// Moves cudarc's one event for all readers behind `stream`'s work, so that it still stands for those before.
///
/// # Safety
///
/// The event is alive.
#[inline]
unsafe fn join_readers(stream: Stream<'_>, event: CUevent) -> Result<()> {
    // A reader on another thread that came between the two calls would be lost.
    static TURNS: [Mutex<()>; 61] = [const { Mutex::new(()) }; 61];
    let _turn = lock(&TURNS[event.addr() % TURNS.len()]);
    // SAFETY: the caller vouches for the event.
    unsafe { follow_readers(stream, event) }?;
    // SAFETY: as above.
    unsafe { stream::record(stream.cuda(), event) }
}
