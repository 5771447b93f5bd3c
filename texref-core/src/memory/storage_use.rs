//! A use of memory on a stream: ordered after conflicting uses when it is made, and before later ones when it ends.

use std::mem::ManuallyDrop;

use super::allocation::Allocation;
use super::part::Part;
use crate::error::{Error, Result};
use crate::plan::uses::Access;
use crate::sync::retained::{Pending, RetainedStream, pending_on};
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;
use crate::sys::event::Event;
use crate::sys::lock::lock;

/// A use of texref's own storage. Dropping it ends it behind the work queued so far.
pub(crate) struct StorageUse<'a> {
    allocation: &'a Allocation,
    part: Part,
    access: Access,
    stream: Stream<'a>,
    /// Whether an earlier view has left such a use open.
    is_open: bool,
}

impl<'a> StorageUse<'a> {
    /// The caller has borrowed the part: exclusively, if it is written.
    #[inline(always)]
    pub fn new(stream: Stream<'a>, allocation: &'a Allocation, part: Part, access: Access) -> Result<Self> {
        let mut is_open = true;
        for uses in &mut lock(&allocation.uses)[allocation.levels(part)] {
            is_open &= uses.order(&stream, access)?;
        }
        Ok(Self { allocation, part, access, stream, is_open })
    }

    #[inline]
    pub fn memory(&self) -> (&'a Allocation, Part) {
        (self.allocation, self.part)
    }

    #[inline]
    pub fn stream(&self) -> Stream<'a> {
        self.stream
    }

    /// Leaves the use open, for work that the user will queue on this stream of the storage's context.
    #[inline]
    pub fn leave_open(self) {
        let this = ManuallyDrop::new(self);
        if !this.is_open {
            this.add(this.stream, || Pending::Open(RetainedStream::new(this.stream)));
        }
    }

    /// Ends a use whose stream this thread has waited for since its work was queued.
    #[inline]
    pub fn end_finished(self) {
        let this = ManuallyDrop::new(self);
        this.add_finished();
    }

    /// Ends the use with an event that follows its work on its stream. Across contexts, the drop records another.
    #[inline]
    pub fn end_at(self, event: &Event) {
        if self.stream.is_in(&self.allocation.context.cuda) {
            let this = ManuallyDrop::new(self);
            this.add(this.stream, || Pending::Until(event.clone()));
        }
    }

    fn add_finished(&self) {
        if self.access == Access::Write {
            self.add(self.stream, || Pending::Done);
        }
    }

    #[inline]
    fn add(&self, stream: Stream<'_>, pending: impl Fn() -> Pending) {
        for uses in &mut lock(&self.allocation.uses)[self.allocation.levels(self.part)] {
            uses.add(&stream, self.access, pending());
        }
    }
}

impl Drop for StorageUse<'_> {
    fn drop(&mut self) {
        // An event of another context could end with that context, before the storage does.
        let ended = self.stream.continued_in(&self.allocation.context.cuda, |stream| {
            let pending = pending_on(stream, &self.allocation.context);
            self.add(stream, || pending.clone());
            Ok(())
        });
        if ended.is_err() && Stream::new(self.stream.cuda()).and_then(Stream::synchronize).is_ok() {
            self.add_finished();
        }
    }
}

/// A use of either kind of memory.
pub(crate) enum MemoryUse<'a> {
    Storage(StorageUse<'a>),
    Slice(SliceUse<'a>),
}

impl<'a> MemoryUse<'a> {
    /// Hands the use to a view that the user launches with. Only the use of a slice is left to hold.
    #[inline(always)]
    pub fn for_view(self) -> Option<SliceUse<'a>> {
        match self {
            Self::Storage(storage) => {
                storage.leave_open();
                None
            }
            Self::Slice(slice) => Some(slice),
        }
    }
}

/// Ends the uses of work that has just been queued on `stream`, with one event that they share.
///
/// It fails if another thread has begun a capture on the stream, which may have taken that work.
#[inline]
pub(crate) fn end_all<'a>(stream: Stream<'_>, uses: impl IntoIterator<Item = MemoryUse<'a>>) -> Result<()> {
    let mut shared = None;
    for memory in uses {
        let context = match &memory {
            MemoryUse::Storage(storage) => Some(&storage.allocation.context),
            MemoryUse::Slice(slice) => slice.object_context(),
        };
        match (context.map(|context| &*shared.get_or_insert_with(|| stream.mark_with(context))), memory) {
            (Some(Ok(event)), MemoryUse::Storage(storage)) => storage.end_at(event),
            (Some(Ok(event)), MemoryUse::Slice(slice)) => slice.end_at(event),
            // It ends itself as it is dropped.
            _ => {}
        }
    }
    match shared {
        Some(Ok(_)) => Ok(()),
        Some(Err(Error::Capturing)) => Err(Error::Capturing),
        _ => stream.confirm(),
    }
}
