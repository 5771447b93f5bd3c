//! What one staged copy works with.

use std::num::NonZero;
use std::sync::Mutex;
use std::{mem, thread};

use cudarc::driver::CudaContext;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::sys::pinned::Pages;

/// What one stager pins.
pub(super) const RING_BYTES: usize = 16 << 20;
/// About this many threads, copying memory, fill the bus.
const MAX_WORKERS: usize = 8;

/// Fills a part's cell with its packed texels for an upload, or takes those of a download. It is lent a spare buffer.
pub(crate) trait HostTask: FnOnce(&mut [u8], &mut Vec<u8>) + Send {}

impl<F: FnOnce(&mut [u8], &mut Vec<u8>) + Send> HostTask for F {}

/// A pinned ring, and the threads that fill or empty it. Its owner drops it with its context current.
pub(crate) struct Stager {
    pub workers: ThreadPool,
    /// A buffer for each worker, and the last for the caller.
    pub spares: Vec<Mutex<Vec<u8>>>,
    pub pages: Pages,
}

impl Stager {
    pub fn new(cuda: &CudaContext) -> Option<Self> {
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
