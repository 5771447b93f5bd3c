//! Destroys resources once the work that may be using them is done. The driver destroys objects without waiting.

use std::collections::VecDeque;
use std::mem;
use std::sync::Mutex;

use super::context::Context;
use super::retained::Pending;
use crate::error::Error;
use crate::plan::uses::Marker;
use crate::sys::capture::OutsideCapture;
use crate::sys::lock::lock;

/// How many drops may be waiting before another blocks.
const BACKLOG: usize = 4096;

pub(super) struct Deferred {
    pub work: Vec<Pending>,
    _resources: Box<dyn Send>,
}

impl Deferred {
    pub fn new(work: Vec<Pending>, resources: impl Send + 'static) -> Self {
        Self { work, _resources: Box::new(resources) }
    }

    /// Whether the work is done, after waiting for it if `blocks`. A stream cannot be waited for while it captures.
    pub fn is_due(&mut self, blocks: bool) -> bool {
        self.work.retain_mut(|pending| match pending.close() {
            Ok(Some(event)) if blocks => {
                let _ = event.synchronize();
                false
            }
            Ok(event) => event.is_some_and(|event| !event.is_done()),
            // Any other error means that the context has faulted or the driver has shut down, so nothing is running.
            Err(error) => error == Error::Capturing,
        });
        self.work.is_empty()
    }

    /// Drops the resources, whose work is done.
    pub fn finish(self, context: &Context) {
        // It fails only once the driver has shut down, and that has freed everything.
        let (_, _outside) = (context.enter(), OutsideCapture::enter());
        drop(self);
    }
}

/// One context's drops that are not yet due.
#[derive(Default)]
struct DeferredDrops(Mutex<VecDeque<Deferred>>);

impl Drop for DeferredDrops {
    /// The context is gone, and has freed them.
    fn drop(&mut self) {
        lock(&self.0).drain(..).for_each(mem::forget);
    }
}

impl Context {
    /// Drops `resources` some time after `work` is done, and does not wait for that.
    pub(crate) fn drop_after(&self, work: Vec<Pending>, resources: impl Send + 'static) {
        self.drop_oldest_due();
        self.drop_if_due(Deferred::new(work, resources), false);
    }

    /// Each new drop pays for a look at the oldest ones.
    pub(crate) fn drop_oldest_due(&self) {
        loop {
            let (backlog, oldest) = {
                let mut queue = lock(&self.local::<DeferredDrops>().0);
                (queue.len(), queue.pop_front())
            };
            if !oldest.is_some_and(|oldest| self.drop_if_due(oldest, backlog > BACKLOG)) {
                break;
            }
        }
    }

    /// Waits for `work`, and drops `resources`. If a capture forbids that wait, a later [`drop_all_due`] does it.
    pub(crate) fn wait_and_drop(&self, work: Vec<Pending>, resources: impl Send + 'static) {
        let mut deferred = Deferred::new(work, (resources, self.clone()));
        deferred.is_due(true);
        // Objects that were evicted go before their memory.
        drop_all_due();
        self.drop_if_due(deferred, false);
    }

    fn drop_if_due(&self, mut deferred: Deferred, blocks: bool) -> bool {
        let is_due = deferred.is_due(blocks);
        if is_due {
            deferred.finish(self);
        } else {
            lock(&self.local::<DeferredDrops>().0).push_back(deferred);
        }
        is_due
    }
}

/// Carries out the drops that have become due in any context. It may change the current one.
pub(crate) fn drop_all_due() {
    for context in Context::all() {
        let waiting = mem::take(&mut *lock(&context.local::<DeferredDrops>().0));
        for deferred in waiting {
            context.drop_if_due(deferred, false);
        }
    }
}
