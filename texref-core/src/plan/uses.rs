//! Orders the uses of one array across streams: one writer, and one reader for each stream.
//!
//! A use is [ordered](Uses::order) before its work is queued, and [added](Uses::add) after. A typed launch or a copy
//! adds an event. A hand-made view stays *open*, because nothing tells us when it launches. That is safe: a
//! conflicting use needs the view's borrow to be over, so it can record the event itself.

use crate::error::Result;

/// How many readers an array lists before it looks for finished ones to drop.
const READERS_BEFORE_PRUNING: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// A point in a stream's work.
pub(crate) trait Marker: Clone {
    fn is_done(&self) -> bool;
    /// Of two on one stream, whether this one follows the work that `other` was recorded for.
    fn covers(&self, other: &Self) -> bool;
}

/// Keeps a stream in reach, to record an event on it later.
pub(crate) trait Retained: Clone {
    type Event: Marker;

    /// An event behind all that is queued, or `None` if all of that is done.
    fn mark(&self) -> Result<Option<Self::Event>>;
    /// Whether the program has let go of the stream, so that no view of it can be alive.
    fn is_abandoned(&self) -> bool;
}

/// The stream of a new use.
pub(crate) trait Queue {
    /// Names a stream without keeping it alive.
    type Id;
    type Retained: Retained;

    fn id(&self) -> Self::Id;
    fn is(&self, id: &Self::Id) -> bool;
    fn wait(&self, event: &<Self::Retained as Retained>::Event) -> Result<()>;
}

/// How far a use's work reaches on its stream.
#[derive(Clone)]
pub(crate) enum Pending<R: Retained> {
    /// It may be anywhere in what the stream has queued.
    Open(R),
    Until(R::Event),
    Done,
}

impl<R: Retained> Pending<R> {
    /// Ends a use that will queue no more, and returns the event behind its work. After an error it is unchanged.
    pub fn close(&mut self) -> Result<Option<&R::Event>> {
        if let Self::Open(stream) = self {
            *self = stream.mark()?.map_or(Self::Done, Self::Until);
        }
        Ok(if let Self::Until(event) = self { Some(event) } else { None })
    }
}

struct Use<I, R: Retained> {
    /// `None` for a use of other memory that this memory has to outlast.
    stream: Option<I>,
    pending: Pending<R>,
}

impl<I, R: Retained> Use<I, R> {
    #[inline]
    fn is_on(&self, queue: &impl Queue<Id = I>) -> bool {
        self.stream.as_ref().is_some_and(|id| queue.is(id))
    }

    #[inline]
    fn is_open(&self) -> bool {
        matches!(self.pending, Pending::Open(_))
    }

    /// Orders `queue` after this use, whose views are all dead.
    #[inline]
    fn precede(&mut self, queue: &impl Queue<Id = I, Retained = R>) -> Result<()> {
        if self.is_on(queue) {
            return Ok(());
        }
        self.pending.close()?.map_or(Ok(()), |event| queue.wait(event))
    }
}

/// The uses of one array or mip level. The stream of each reader is ordered after the writer.
pub(crate) struct Uses<I, R: Retained> {
    /// How many writes have begun.
    pub writes: u64,
    writer: Option<Use<I, R>>,
    readers: Vec<Use<I, R>>,
    /// How many readers were left by the last pruning.
    unpruned: usize,
}

impl<I, R: Retained> Default for Uses<I, R> {
    fn default() -> Self {
        Self { writes: 0, writer: None, readers: Vec::new(), unpruned: 0 }
    }
}

impl<I, R: Retained> Uses<I, R> {
    /// Makes `queue` wait for every conflicting use. Returns whether an open use already stands for this one.
    ///
    /// Until it has added the use, the caller holds a borrow that excludes conflicting ones: shared to read, and
    /// exclusive to write.
    #[inline]
    pub fn order(&mut self, queue: &impl Queue<Id = I, Retained = R>, access: Access) -> Result<bool> {
        if access == Access::Read {
            return match self.readers.iter().find(|reader| reader.is_on(queue)) {
                Some(reader) => Ok(reader.is_open()),
                None => self.writer.iter_mut().try_for_each(|writer| writer.precede(queue)).map(|()| false),
            };
        }
        self.writer.iter_mut().chain(&mut self.readers).try_for_each(|earlier| earlier.precede(queue))?;
        self.writes += 1;
        // Any other stream's use has just been closed.
        Ok(self.readers.is_empty() && self.writer.as_ref().is_some_and(Use::is_open))
    }

    /// Lists a use that was ordered on `queue`, or on a stream that `queue` has waited for since.
    #[inline]
    pub fn add(&mut self, queue: &impl Queue<Id = I>, access: Access, pending: Pending<R>) {
        let own = match access {
            Access::Read => self.readers.iter_mut().find(|reader| reader.is_on(queue)),
            Access::Write => {
                self.readers.clear();
                self.unpruned = 0;
                self.writer.as_mut().filter(|writer| writer.is_on(queue))
            }
        };
        match (own, access) {
            (Some(own), Access::Write) => own.pending = pending,
            (None, Access::Write) => self.writer = Some(Use { stream: Some(queue.id()), pending }),
            // A view may be alive, and threads that share a stream may add their reads out of order.
            (Some(own), Access::Read) => match (&own.pending, pending) {
                (Pending::Open(_), _) | (_, Pending::Done) => {}
                (Pending::Until(listed), Pending::Until(event)) if listed.covers(&event) => {}
                (_, pending) => own.pending = pending,
            },
            (None, Access::Read) => self.add_reader(Some(queue.id()), pending),
        }
    }

    /// Makes later writes, and the drop, wait for work that reached this memory through other memory.
    pub fn inherit(&mut self, pending: Pending<R>) {
        self.add_reader(None, pending);
    }

    /// All the work that may be using the memory.
    pub fn pending(&self) -> impl Iterator<Item = Pending<R>> {
        self.writer.iter().chain(&self.readers).map(|listed| listed.pending.clone())
    }

    /// Ends every use, whose views are all dead.
    pub fn close(&mut self) -> Result<()> {
        self.writer
            .iter_mut()
            .chain(&mut self.readers)
            .try_for_each(|listed| listed.pending.close().map(drop))
    }

    /// Whether a write on `queue` would wait for nothing but that stream's own work.
    pub fn is_free_for(&self, queue: &impl Queue<Id = I>) -> bool {
        self.writer.iter().chain(&self.readers).all(|listed| match &listed.pending {
            _ if listed.is_on(queue) => true,
            Pending::Open(_) => false,
            Pending::Until(event) => event.is_done(),
            Pending::Done => true,
        })
    }

    fn add_reader(&mut self, stream: Option<I>, pending: Pending<R>) {
        // Doubling keeps the cost linear when many readers stay.
        if self.readers.len() >= READERS_BEFORE_PRUNING.max(2 * self.unpruned) {
            self.readers.retain_mut(|reader| match &reader.pending {
                Pending::Open(stream) if reader.stream.is_some() && !stream.is_abandoned() => true,
                _ => !reader.pending.close().is_ok_and(|event| event.is_none_or(Marker::is_done)),
            });
            self.unpruned = self.readers.len();
        }
        self.readers.push(Use { stream, pending });
    }
}

#[cfg(test)]
mod tests;
