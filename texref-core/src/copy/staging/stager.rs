//! The threads and pinned memory through which large pageable copies pass.
//!
//! The workers only copy host memory, and the caller's thread makes every driver call. Workers that queue their own
//! copies wait for each other inside the driver, and a second stream makes the bus no faster.

mod pipeline;

use std::num::NonZero;
use std::sync::Mutex;
use std::{mem, panic, thread};

use cudarc::driver::sys::{self, CUpointer_attribute};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::context::Context;
use super::pinned::Pages;
use super::stream::Stream;
use super::transfer::Direction;
use super::{call, lock};
use crate::Result;
use crate::copy::{Area, Blocks};
use crate::state::staging::Offer;

/// What one crew pins.
const RING_BYTES: usize = 16 << 20;
/// The most that one context pins.
const MAX_PINNED_BYTES: usize = 64 << 20;
const MAX_CREWS: usize = MAX_PINNED_BYTES / RING_BYTES;
/// About this many threads, copying memory, fill the bus.
const MAX_WORKERS: usize = 8;

/// Fills a block's cell with its packed texels for an upload, or takes those of a download. It is lent a spare buffer.
pub(crate) trait Parcel: FnOnce(&mut [u8], &mut Vec<u8>) + Send {}

impl<F: FnOnce(&mut [u8], &mut Vec<u8>) + Send> Parcel for F {}

/// What one copy works with. Its owner drops it with its context current.
pub(crate) struct Crew {
    workers: ThreadPool,
    /// A buffer for each worker, and the last for the caller.
    spares: Vec<Mutex<Vec<u8>>>,
    pages: Pages,
}

impl Crew {
    fn new(Context { cuda, .. }: &Context) -> Option<Self> {
        let pages = Pages::new(cuda, RING_BYTES).ok()?;
        let spare_threads = thread::available_parallelism().map_or(1, NonZero::get) - 1;
        let workers = ThreadPoolBuilder::new().num_threads(spare_threads.clamp(1, MAX_WORKERS));
        let workers = workers.thread_name(|_| "texref-copy".into()).build().ok()?;
        let spares = (0..=workers.current_num_threads()).map(|_| Mutex::default()).collect();
        Some(Self { workers, spares, pages })
    }

    /// Ends the threads, and forgets the handles of a context that is gone.
    pub fn abandon(self) {
        mem::forget(self.pages);
    }
}

/// A crew that goes back to its context when this is dropped.
pub(crate) struct Hired<'a> {
    context: &'a Context,
    crew: Option<Crew>,
}

impl<'a> Hired<'a> {
    /// A crew, unless all are busy or pinning fails.
    pub fn new(context: &'a Context) -> Option<Self> {
        let offer = lock(&context.state.crews).take(MAX_CREWS);
        let crew = match offer {
            Offer::Idle(crew) => Some(crew),
            Offer::Vacancy => Crew::new(context),
            Offer::Nothing => return None,
        };
        Some(Self { context, crew }).filter(|hired| hired.crew.is_some())
    }

    /// Copies a claimed area, on an idle stream of this context. Each block has a parcel. It is finished with both
    /// sides when it returns or unwinds.
    pub fn run(
        mut self,
        stream: Stream<'_>,
        direction: Direction,
        area: Area<'_>,
        blocks: Blocks,
        parcels: impl Iterator<Item = impl Parcel> + Send,
    ) -> Result<()> {
        let crew = self.crew.as_mut().expect("hired");
        let run = || pipeline::run(crew, stream, direction, area, blocks, parcels);
        // A thread of the application's own pool would run its other jobs while it waits, under any lock it holds.
        match rayon_core::current_thread_index() {
            None => run(),
            Some(_) => thread::scope(|scope| scope.spawn(run).join())
                .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        }
    }
}

impl Drop for Hired<'_> {
    fn drop(&mut self) {
        lock(&self.context.state.crews).give_back(self.crew.take());
    }
}

/// Frees the idle crews of a live context.
pub(super) fn dismiss(context: &Context) {
    let idle = lock(&context.state.crews).dismiss();
    drop(idle);
}

/// Whether the driver knows this memory, as it does pinned and managed memory, and so copies it at full speed.
pub(crate) fn is_registered(stream: Stream<'_>, bytes: &[u8]) -> bool {
    let (mut attribute, mut memory_type) = (CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 0_u32);
    let (mut result, address) = ((&raw mut memory_type).cast(), bytes.as_ptr().addr() as sys::CUdeviceptr);
    // SAFETY: that attribute is an `unsigned int`. This call, unlike the singular one, gives 0 for unknown memory.
    let ask = |_| unsafe { call!(cuPointerGetAttributes(1, &mut attribute, &mut result, address)) };
    stream.enter().and_then(ask).is_ok() && memory_type != 0
}

#[cfg(test)]
mod tests;
