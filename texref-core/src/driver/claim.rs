//! A use of memory on a stream: ordered after conflicting uses when it is made, and before later ones when dropped.

use std::mem;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUdeviceptr;

use super::allocation::{Allocation, Part};
use super::context::Context;
use super::lock;
use super::object::Object;
use super::retired::Batch;
use super::slice::{DeviceRange, Settled};
use super::stream::Stream;
use crate::state::uses::Access;
use crate::{Resource, Result, SamplerState};

/// A use of texref's own storage. Dropping it records an event behind the work queued so far.
pub(crate) struct Ticket<'a> {
    pub allocation: &'a Allocation,
    pub part: Part,
    access: Access,
    stream: Stream<'a>,
    records_launch: bool,
}

impl<'a> Ticket<'a> {
    /// The caller has borrowed the part: exclusively, if it is written.
    #[inline(always)]
    pub fn new(stream: Stream<'a>, allocation: &'a Allocation, part: Part, access: Access) -> Result<Self> {
        let records_launch = match stream.is_in(&allocation.context.cuda) {
            // A later use could not record the event for a per-thread stream, or for one of another context.
            true => begin(stream, allocation, part, access)? || stream.is_per_thread(),
            false => begin_abroad(stream, allocation, part, access).map(|()| true)?,
        };
        Ok(Self { allocation, part, access, stream, records_launch })
    }

    /// The storage's events belong to its own context. So for a stream of another, they are recorded on this one.
    #[inline]
    fn tracked(&self) -> Stream<'a> {
        let context = &self.allocation.context.cuda;
        if self.stream.is_in(context) { self.stream } else { Stream::for_waiting(context) }
    }

    /// Ends the use of a typed launch or a queued copy, or in a loop on one stream leaves it open.
    #[inline]
    pub fn end_launch(self) {
        if !self.records_launch {
            self.leave_open();
        }
    }

    /// Leaves the use open, for work that the user will queue. The next conflicting use settles it.
    #[inline]
    pub fn leave_open(self) {
        mem::forget(self);
    }

    /// Ends a use whose stream this thread has waited for since its work was queued, so that it needs no event.
    #[inline]
    pub fn end_finished(self) {
        for uses in &mut lock(&self.allocation.uses)[self.allocation.levels(self.part)] {
            uses.end_finished(&self.tracked(), self.access);
        }
        mem::forget(self);
    }
}

/// Opens a use on a stream of the storage's context, and says whether a launch should end it.
#[inline]
fn begin(stream: Stream<'_>, allocation: &Allocation, part: Part, access: Access) -> Result<bool> {
    let mut records_launch = false;
    for uses in &mut lock(&allocation.uses)[allocation.levels(part)] {
        uses.begin(&stream, access)?;
        records_launch |= uses.records_launch();
    }
    Ok(records_launch)
}

#[cold]
fn begin_abroad(stream: Stream<'_>, allocation: &Allocation, part: Part, access: Access) -> Result<()> {
    let tracked = Stream::legacy(&allocation.context.cuda)?;
    begin(tracked, allocation, part, access)?;
    stream.join(&tracked)
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let tracked = self.tracked();
        if tracked.join(&self.stream).is_err() {
            let _ = self.stream.synchronize();
        }
        for uses in &mut lock(&self.allocation.uses)[self.allocation.levels(self.part)] {
            // After a failure the use stays open, which is safe.
            let _ = uses.end(&tracked, self.access);
        }
    }
}

/// A use of cudarc's memory. It joins the slice's own stream before and after, because cudarc frees the slice on
/// that stream, and keeps only its latest reader's event.
pub struct Loan<'a> {
    memory: Settled,
    home: &'a Arc<CudaStream>,
    stream: Stream<'a>,
    object: Option<Box<(Context, Object)>>,
}

impl<'a> Loan<'a> {
    #[inline]
    pub(crate) fn new(stream: Stream<'a>, range: DeviceRange<'a>) -> Result<Self> {
        let is_at_home = is_home(stream, range.memory().home());
        if !is_at_home {
            // cudarc's waits would become part of a capture.
            reachable(range.memory().home())?;
        }
        let (memory, home) = range.settle();
        // cudarc skips its waits while it holds an earlier error.
        home.context().check_err()?;
        if !is_at_home {
            stream.join(&reachable(home)?)?;
        }
        Ok(Self { memory, home, stream, object: None })
    }

    #[inline]
    pub(crate) fn address(&self) -> CUdeviceptr {
        self.memory.address
    }

    /// Makes an object that lives until the work queued under this loan is done.
    pub(crate) fn object(&mut self, resource: Resource, sampler: Option<&SamplerState>) -> Result<u64> {
        let context = Context::of(self.stream.context())?;
        let object = Object::new(&context.cuda, resource, sampler)?;
        Ok(self.object.insert(Box::new((context, object))).1.handle())
    }

    fn end(&mut self) -> Result<()> {
        let stream = self.stream.not_capturing()?;
        if self.object.is_some() {
            let events = vec![Arc::new(stream.mark()?)];
            let (context, object) = *self.object.take().expect("checked above");
            let due = lock(&context.state.retired).push(Batch { events, objects: vec![object] });
            drop(due);
        }
        let home = if is_home(stream, self.home) { stream } else { reachable(self.home)? };
        home.join(&stream)?;
        self.memory.publish(home)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.end().is_err() && self.stream.not_capturing().is_ok() {
            let _ = self.stream.synchronize();
        }
        // With no event behind it, the object is only safe to leave to its context.
        if let Some(kept) = self.object.take() {
            let (_, object) = *kept;
            mem::forget(object);
        }
    }
}

#[inline]
fn is_home(stream: Stream<'_>, home: &Arc<CudaStream>) -> bool {
    stream.is_same(home) && !stream.is_per_thread()
}

/// A slice's own stream. A per-thread stream could be any thread's, so the legacy stream stands in for it.
fn reachable(home: &Arc<CudaStream>) -> Result<Stream<'_>> {
    let home = Stream::new(home)?;
    if home.is_per_thread() { Stream::legacy(home.context()) } else { Ok(home) }
}

/// A use of either kind of memory.
pub(crate) enum Claim<'a> {
    Owned(Ticket<'a>),
    Lent(Loan<'a>),
}

impl<'a> Claim<'a> {
    /// Ends the use of a typed launch or a queued copy.
    #[inline(always)]
    pub fn end_launch(self) {
        match self {
            Self::Owned(ticket) => ticket.end_launch(),
            Self::Lent(loan) => drop(loan),
        }
    }

    /// Hands the claim to a view that the user launches with. Only a loan is left to hold.
    #[inline(always)]
    pub fn for_view(self) -> Option<Loan<'a>> {
        match self {
            Self::Owned(ticket) => {
                ticket.leave_open();
                None
            }
            Self::Lent(loan) => Some(loan),
        }
    }
}
