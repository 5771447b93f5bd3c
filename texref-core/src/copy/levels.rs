//! Makes a mip chain from the data of its levels. The small ones in host memory go as a batch, with one wait at most.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{Format, Size};

use super::device_box::DeviceBox;
use super::driver::copy::queue_with_host;
use super::host_bytes::HostBytes;
use super::run::{self, Operand, Side};
use super::staging::batch::Batch;
use super::staging::pool::StagerLease;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::area::Area;
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::direction::Direction;
use crate::plan::layout::Layout;
use crate::plan::route::{self, BATCH_ALIGNMENT, BATCH_BYTES};
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::sys::capture::OutsideCapture;
use crate::sys::pointer::is_registered;
use crate::sys::stream::synchronize;

/// `allocate` makes a chain of that format and size for `stream`, with a level for each side.
pub(crate) fn upload(
    stream: &Arc<CudaStream>,
    (format, size): (Format, Size),
    sides: Vec<Side<'_>>,
    allocate: impl FnOnce() -> Result<Allocation>,
) -> Result<Allocation> {
    let (mut levels, mut batch, mut total, mut others) = (Vec::new(), Vec::new(), 0, Vec::new());
    for (level, side) in sides.into_iter().enumerate().rev() {
        match side {
            Side {
                memory: Operand::Host(HostBytes::Shared(bytes)),
                size: None,
                pitches: None,
                skipped: 0,
            } if total + bytes.len() <= BATCH_BYTES => {
                levels.push(level);
                batch.push(bytes);
                total += bytes.len().next_multiple_of(BATCH_ALIGNMENT);
            }
            side => others.push((level, side)),
        }
    }
    // The largest is queued first, so that the bus works while the others are.
    levels.reverse();
    batch.reverse();
    let own = Stream::new(stream)?;
    // The driver copies pinned memory at full speed, and after any work that is still writing it.
    let is_staged = route::is_batch_staged(total, format.elements(size), format.size())
        && !batch.iter().any(|bytes| is_registered(own.context(), bytes));
    let mut stager = is_staged.then(|| StagerLease::for_batches(own.context())).flatten();
    let chain = match stager.as_mut().and_then(StagerLease::batch) {
        Some(staging) => staged(own, staging, &levels, &batch, allocate),
        None => direct(own, &levels, &batch, allocate()?),
    }?;
    drop(stager);
    for (level, side) in others.into_iter().rev() {
        run::copy(stream, Direction::Upload, side, Layout::Texels, Area::whole(&chain, level))?;
    }
    Ok(chain)
}

/// Pins the bytes of those levels while the chain is allocated, and only queues their copies.
fn staged(
    stream: Stream<'_>,
    mut staging: Batch<'_>,
    levels: &[usize],
    batch: &[&[u8]],
    allocate: impl FnOnce() -> Result<Allocation>,
) -> Result<Allocation> {
    let (pinned, chain) = staging.pin(batch, allocate);
    let chain = chain?;
    let writes = begin(stream, &chain, levels, batch)?;
    // SAFETY: `finish` keeps the pinned bytes for the copies.
    let queued = unsafe { queue(&writes, &pinned, &OutsideCapture::enter()) };
    let event = staging.finish(stream)?;
    writes.into_iter().for_each(|write| write.end_at(&event));
    queued.map(|()| chain)
}

/// Has the driver copy those levels, and waits for it.
fn direct(stream: Stream<'_>, levels: &[usize], batch: &[&[u8]], chain: Allocation) -> Result<Allocation> {
    let writes = begin(stream, &chain, levels, batch)?;
    if !writes.is_empty() {
        let outside = OutsideCapture::enter();
        // SAFETY: it waits before the borrow ends.
        let queued = unsafe { queue(&writes, batch, &outside) };
        queued.and(synchronize(stream.cuda(), &outside))?;
    }
    writes.into_iter().for_each(StorageUse::end_finished);
    Ok(chain)
}

/// Checks that each level has its packed bytes, and begins to write it.
fn begin<'a>(
    stream: Stream<'a>,
    chain: &'a Allocation,
    levels: &[usize],
    batch: &[&[u8]],
) -> Result<Vec<StorageUse<'a>>> {
    let begin = |(&level, bytes): (&usize, &&[u8])| {
        run::check_packed(bytes.len(), Area::whole(chain, level))?;
        StorageUse::new(stream, chain, Part::Level(level), Access::Write)
    };
    levels.iter().zip(batch).map(begin).collect()
}

/// # Safety
///
/// Each write has its level's packed bytes. They stay in place and unchanged until the stream has done what is
/// queued, also after an error.
unsafe fn queue(writes: &[StorageUse<'_>], batch: &[&[u8]], outside: &OutsideCapture) -> Result<()> {
    writes.iter().zip(batch).try_for_each(|(write, bytes)| {
        let level = DeviceBox::of_storage(write);
        // SAFETY: the caller keeps the bytes.
        unsafe { queue_with_host(HostBytes::Shared(bytes), level.packed(), level, outside) }
    })
}
