//! Each context's memory that storage has left, kept for new storage of the same kind.
//!
//! Destroying an array or freeing linear memory stalls every thread of the process until the device is idle.

use std::mem;
use std::sync::Mutex;

use super::part::Objects;
use crate::error::{Error, Result};
use crate::plan::idle_list::IdleList;
use crate::plan::memory_request::MemoryRequest;
use crate::plan::uses::Uses;
use crate::sync::context::Context;
use crate::sync::deferred::drop_all_due;
use crate::sync::retained::StreamUses;
use crate::sync::stream::Stream;
use crate::sys::backing::Backing;
use crate::sys::lock::lock;

/// By default, the pool may take this part of the device's memory.
const MEMORY_DIVISOR: usize = 32;

/// What passes from one allocation to the next. The next overwrites every texel before any is read.
pub(super) struct Reusable {
    /// They are destroyed before the backing.
    pub surfaces: Objects,
    pub backing: Backing,
    /// For each level. None is open, so they keep no stream or context alive.
    pub uses: Vec<StreamUses>,
}

impl Reusable {
    pub fn new(backing: Backing) -> Self {
        Self {
            surfaces: Objects::default(),
            uses: (0..backing.levels()).map(|_| Uses::default()).collect(),
            backing,
        }
    }
}

#[derive(Default)]
struct Pool {
    idle: IdleList<(MemoryRequest, Reusable)>,
    /// In bytes, if the program has set one.
    limit: Option<usize>,
}

impl Drop for Pool {
    /// The context is gone, and has freed them.
    fn drop(&mut self) {
        self.idle.shrink_to(0).into_iter().for_each(|(_, idle)| mem::forget((idle.surfaces, idle.backing)));
    }
}

/// Memory from the pool that `stream` need not wait for, or else from the driver.
pub(super) fn obtain(context: &Context, stream: Stream<'_>, request: MemoryRequest) -> Result<Reusable> {
    let fits = |(made_for, idle): &(_, Reusable)| {
        *made_for == request && idle.uses.iter().all(|uses| uses.is_free_for(&stream))
    };
    if let Some((_, idle)) = lock(context.local::<Mutex<Pool>>()).idle.take(fits) {
        return Ok(idle);
    }
    drop_all_due();
    let backing = match Backing::new(&context.cuda, &request) {
        Err(Error::OutOfMemory { .. }) => {
            let on_device = |other: &Context| other.cuda.cu_device() == context.cuda.cu_device();
            Context::all().iter().filter(|other| on_device(other)).for_each(empty);
            Backing::new(&context.cuda, &request)
        }
        made => made,
    }?;
    Ok(Reusable::new(backing))
}

/// It waits only if that takes the pool past its limit.
pub(super) fn give_back(context: &Context, request: MemoryRequest, memory: Reusable) {
    let (bytes, mut pool) = (request.footprint(), lock(context.local::<Mutex<Pool>>()));
    let limit = pool.limit.unwrap_or(context.memory_bytes() / MEMORY_DIVISOR);
    let evicted = pool.idle.put((request, memory), bytes, limit);
    drop(pool);
    destroy(context, evicted);
}

pub(crate) fn set_limit(context: &Context, bytes: usize) {
    lock(context.local::<Mutex<Pool>>()).limit = Some(bytes);
    shrink_to(context, bytes);
}

pub(crate) fn empty(context: &Context) {
    shrink_to(context, 0);
}

fn shrink_to(context: &Context, bytes: usize) {
    let evicted = lock(context.local::<Mutex<Pool>>()).idle.shrink_to(bytes);
    destroy(context, evicted);
}

fn destroy(context: &Context, evicted: Vec<(MemoryRequest, Reusable)>) {
    if !evicted.is_empty() {
        let work = evicted.iter().flat_map(|(_, memory)| &memory.uses).flat_map(Uses::pending).collect();
        context.wait_and_drop(work, evicted);
    }
}
