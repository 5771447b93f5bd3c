//! One of cudarc's slices as the owner of storage.
//!
//! cudarc frees a slice in the order of its stream. So that stream waits for the storage's uses, and no thread has to.

use std::any::{Any, type_name};
use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream, DevicePtrMut};

use super::allocation::{Allocation, Owner};
use super::part::{Objects, Part};
use super::storage_use::StorageUse;
use crate::error::foreign::ForeignError;
use crate::error::{Error, Result};
use crate::plan::foreign::Rows;
use crate::plan::limits::Limits;
use crate::plan::uses::Access;
use crate::sync::context::Context;
use crate::sync::retained::{Pending, RetainedStream};
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;
use crate::sys::lock::lock;
use crate::sys::slice::SliceBorrow;
use crate::sys::stream::{self, StreamKind};

#[derive(Clone)]
struct OwnedSlice {
    /// A `CudaSlice`, which the planes of a frame share.
    slice: Arc<dyn Any + Send + Sync>,
    home: Arc<CudaStream>,
    retained_home: RetainedStream,
}

impl Owner for OwnedSlice {
    fn release(self: Box<Self>, memory: &Allocation, objects: Objects) {
        match follow(&self.home, memory) {
            Ok(()) => memory.context.drop_after(memory.pending(), objects),
            Err(_) => {
                // While the stream captures, a free would land in the graph.
                let mut work = memory.pending();
                work.push(Pending::Open(self.retained_home));
                memory.context.release_after(work, (objects, self.slice));
            }
        }
    }
}

/// Orders the stream after every use of the memory, and every later use after the stream.
fn follow(home: &Arc<CudaStream>, memory: &Allocation) -> Result<()> {
    StorageUse::new(Stream::new(home)?, memory, Part::Level(0), Access::Write).map(drop)
}

/// Makes storage of rows at offsets into a slice, which do not overlap. `check` sees each one's index and address,
/// before the slice is given to them all.
#[allow(clippy::result_large_err, reason = "most of it is the slice")]
pub(crate) fn adopt<T: 'static>(
    mut slice: CudaSlice<T>,
    parts: &[(usize, Rows)],
    check: impl Fn(usize, u64, &Limits) -> Result<()>,
) -> Result<Vec<Allocation>, (Error, CudaSlice<T>)> {
    // A per-thread stream could be any thread's, and the legacy stream is ordered with them all.
    let home = match stream::kind(slice.stream()) {
        StreamKind::PerThread => slice.context().default_stream(),
        _ => slice.stream().clone(),
    };
    let mut divide = || {
        let (stream, context) = (Stream::new(&home)?, Context::of(home.context())?);
        let whole = SliceUse::new(stream, SliceBorrow::Exclusive(&mut slice))?;
        let part = |(index, &(offset, rows)): (usize, &(usize, Rows))| {
            let (value, limit) = (offset.saturating_add(rows.span), whole.bytes());
            if value > limit {
                return Err(Error::OutsideAllocation { value, limit });
            }
            let address = whole.address() + offset as u64;
            check(index, address, context.limits())?;
            // SAFETY: the rows lie in the slice, which outlives the result or becomes its owner.
            unsafe { Allocation::over_rows(context.clone(), address, rows) }
        };
        let parts = parts.iter().enumerate().map(part).collect::<Result<Vec<_>>>()?;
        parts.iter().try_for_each(|part| follow(&home, part))?;
        Ok((parts, RetainedStream::new(stream)))
    };
    match divide() {
        Ok((parts, retained_home)) => {
            let owner = OwnedSlice { slice: Arc::new(slice), home, retained_home };
            parts.iter().for_each(|part| *lock(&part.owner) = Some(Box::new(owner.clone())));
            Ok(parts)
        }
        Err(error) => Err((error, slice)),
    }
}

/// Takes the slice that exactly these parts hold, with cudarc's later uses ordered after theirs.
///
/// # Safety
///
/// Unless it fails, the parts are dropped with no further use.
pub(crate) unsafe fn take_back<T: 'static>(parts: &[&Allocation]) -> Result<CudaSlice<T>> {
    let slice_of = |part: &Allocation| with_slice(part, |owner| owner.clone());
    let is_shared = |owner: &OwnedSlice| {
        parts.iter().all(|part| slice_of(part).is_some_and(|other| Arc::ptr_eq(&other.slice, &owner.slice)))
    };
    let (home, slice) = slice_of(parts[0])
        .filter(|owner| is_shared(owner) && Arc::strong_count(&owner.slice) == parts.len() + 1)
        .and_then(|owner| Some((owner.home, owner.slice.downcast::<CudaSlice<T>>().ok()?)))
        .ok_or(ForeignError::NoSlice { element: type_name::<T>() })?;
    parts.iter().try_for_each(|part| follow(&home, part))?;
    for part in parts {
        with_slice(part, |owner| owner.slice = Arc::new(()));
    }
    let mut slice = Arc::into_inner(slice).expect("the parts held every other reference");
    // The guard records the write that cudarc's other streams wait for.
    drop(slice.device_ptr_mut(&home));
    Ok(slice)
}

/// Runs `work` on the memory's owner, if that is a slice.
fn with_slice<R>(memory: &Allocation, work: impl FnOnce(&mut OwnedSlice) -> R) -> Option<R> {
    let mut owner = lock(&memory.owner);
    (owner.as_deref_mut()? as &mut dyn Any).downcast_mut().map(work)
}
