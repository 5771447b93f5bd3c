//! A use of memory on a stream: ordered after conflicting uses when it is made, and before later ones when it ends.

use std::mem::ManuallyDrop;

use super::allocation::{Allocation, Part};
use super::event::Event;
use super::loan::Loan;
use super::lock;
use super::retained::RetainedStream;
use super::stream::{Pending, Stream};
use crate::state::uses::Access;
use crate::{Error, Result};

/// A use of texref's own storage. Dropping it ends it behind the work queued so far.
pub(crate) struct Ticket<'a> {
    pub allocation: &'a Allocation,
    pub part: Part,
    access: Access,
    stream: Stream<'a>,
    /// Whether an earlier view has left such a use open.
    is_open: bool,
}

impl<'a> Ticket<'a> {
    /// The caller has borrowed the part: exclusively, if it is written.
    #[inline(always)]
    pub fn new(stream: Stream<'a>, allocation: &'a Allocation, part: Part, access: Access) -> Result<Self> {
        let mut is_open = true;
        for uses in &mut lock(&allocation.uses)[allocation.levels(part)] {
            is_open &= uses.order(&stream, access)?;
        }
        Ok(Self { allocation, part, access, stream, is_open })
    }

    /// Leaves the use open, for work that the user will queue on this stream of the storage's context.
    #[inline]
    pub fn leave_open(self) {
        let this = ManuallyDrop::new(self);
        if !this.is_open {
            this.add(this.stream, &Pending::Open(RetainedStream::new(this.stream)));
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
            this.add(this.stream, &Pending::Until(event.clone()));
        }
    }

    fn add_finished(&self) {
        if self.access == Access::Write {
            self.add(self.stream, &Pending::Done);
        }
    }

    #[inline]
    fn add(&self, stream: Stream<'_>, pending: &Pending) {
        for uses in &mut lock(&self.allocation.uses)[self.allocation.levels(self.part)] {
            uses.add(&stream, self.access, pending.clone());
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        // An event of another context could end with that context, before the storage does.
        let ended = self.stream.continued_in(&self.allocation.context.cuda, |stream| {
            self.add(stream, &stream.pending());
            Ok(())
        });
        if ended.is_err() && Stream::new(self.stream.cuda()).and_then(Stream::synchronize).is_ok() {
            self.add_finished();
        }
    }
}

/// A use of either kind of memory.
pub(crate) enum Claim<'a> {
    Owned(Ticket<'a>),
    Lent(Loan<'a>),
}

impl<'a> Claim<'a> {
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

/// Ends the claims of work that has just been queued on `stream`, with one event that they share.
///
/// It fails if another thread has begun a capture on the stream, which may have taken that work.
#[inline]
pub(crate) fn end_all<'a>(stream: Stream<'_>, claims: impl IntoIterator<Item = Claim<'a>>) -> Result<()> {
    let mut shared = None;
    for claim in claims {
        // Any other claim ends itself as it is dropped.
        if let Claim::Owned(ticket) = claim
            && let Ok(event) = shared.get_or_insert_with(|| stream.mark())
        {
            ticket.end_at(event);
        }
    }
    match shared {
        Some(Ok(_)) => Ok(()),
        Some(Err(Error::Capturing)) => Err(Error::Capturing),
        _ => stream.confirm(),
    }
}
