//! Orders storage against work that other code queues through its raw handles.

use super::allocation::Allocation;
use super::part::Part;
use super::storage_use::{MemoryUse, StorageUse, end_all};
use crate::error::{Error, Result};
use crate::plan::uses::Access;
use crate::sync::stream::Stream;

/// Makes `stream` wait for every use of these exclusively borrowed parts, and counts all that it queues until their
/// next use as a write.
pub(crate) fn lend<'a>(
    stream: Stream<'a>,
    parts: impl IntoIterator<Item = (&'a Allocation, Part)>,
) -> Result<()> {
    parts.into_iter().try_for_each(|(allocation, part)| {
        if !stream.is_in(&allocation.context.cuda) {
            return Err(Error::ContextMismatch { part: "storage" });
        }
        StorageUse::new(stream, allocation, part, Access::Write).map(StorageUse::leave_open)
    })
}

/// Counts what `stream`, of any context, has queued so far as a write of these exclusively borrowed parts.
pub(crate) fn written<'a>(
    stream: Stream<'a>,
    parts: impl IntoIterator<Item = (&'a Allocation, Part)>,
) -> Result<()> {
    let write =
        |(allocation, part)| StorageUse::new(stream, allocation, part, Access::Write).map(MemoryUse::Storage);
    end_all(stream, parts.into_iter().map(write).collect::<Result<Vec<_>>>()?)
}
