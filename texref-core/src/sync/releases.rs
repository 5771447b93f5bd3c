//! Drops the owners of foreign memory, on a thread that watches their last uses.
//!
//! They cannot wait among texref's own deferred drops. Those are carried out by later calls, which may hold a lock, and
//! which never come if the program is waiting for an owner to give a decoder its surface back.

use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::context::Context;
use super::deferred::Deferred;
use super::retained::Pending;
use crate::sys::exit::{self, BeforeExit};

/// The least time between two looks at the work.
const PAUSE: Duration = Duration::from_micros(100);
/// A pause is also this many times as long as the look before it, which leaves the driver's locks to the program.
const PAUSE_PER_LOOK: u32 = 8;

struct Release {
    /// If the process exits first, its work may still be running.
    deferred: ManuallyDrop<Deferred>,
    context: Context,
    /// Dropped after the owner, which wakes the callers of [`finish`].
    waiters: Vec<Sender<()>>,
}

enum Message {
    Release(Release),
    /// To be dropped once the earlier releases of the context with that handle are done.
    Waiter(usize, Sender<()>),
}

struct Watcher {
    messages: Sender<Message>,
    thread: ThreadId,
}

/// `None` if no thread could be started.
static WATCHER: OnceLock<Option<Watcher>> = OnceLock::new();

impl Context {
    /// Drops `owner` as soon as `work` is done, and does not wait for that. The caller holds no lock.
    pub(crate) fn release_after(&self, work: Vec<Pending>, owner: impl Send + 'static) {
        let mut deferred = Deferred::new(work, owner);
        if deferred.is_due(false) {
            return deferred.finish(self);
        }
        match WATCHER.get_or_init(start) {
            Some(watcher) => {
                let (deferred, context) = (ManuallyDrop::new(deferred), self.clone());
                let _ = watcher.messages.send(Message::Release(Release {
                    deferred,
                    context,
                    waiters: Vec::new(),
                }));
            }
            None => self.wait_and_drop(deferred.work.clone(), deferred),
        }
    }
}

/// Waits until the owners of that context's dropped storage have been dropped, except those that a capture holds up.
pub(crate) fn finish(context: &Context) {
    // An owner's own drop cannot wait for itself.
    if let Some(watcher) = WATCHER.get().and_then(Option::as_ref)
        && watcher.thread != thread::current().id()
    {
        let (waiter, woken) = mpsc::channel();
        let _ = watcher.messages.send(Message::Waiter(context.cuda.cu_ctx().addr(), waiter));
        let _ = woken.recv();
    }
}

fn start() -> Option<Watcher> {
    exit::prepare();
    let (messages, inbox) = mpsc::channel();
    let thread = thread::Builder::new().name("texref-owners".into()).spawn(move || watch(&inbox)).ok()?;
    Some(Watcher { messages, thread: thread.thread().id() })
}

fn watch(inbox: &Receiver<Message>) {
    let (mut waiting, mut is_idle) = (Vec::<Release>::new(), true);
    loop {
        let first = if is_idle { inbox.recv().ok() } else { None };
        let running = BeforeExit::enter();
        for message in first.into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Release(release) => waiting.push(release),
                Message::Waiter(context, waiter) => {
                    for release in &mut waiting {
                        // This closes the work of a capture that has ended since the last look.
                        release.deferred.is_due(false);
                        if release.is_awaited_in(context) {
                            release.waiters.push(waiter.clone());
                        }
                    }
                }
            }
        }
        // It blocks only after a pause that brought nothing, because waking it would cost each frame a system call.
        is_idle = waiting.is_empty();
        let start = Instant::now();
        let due = Vec::from_iter(waiting.extract_if(.., |release| release.deferred.is_due(false)));
        let pause = PAUSE.max(start.elapsed() * PAUSE_PER_LOOK);
        for Release { deferred, context, waiters } in due {
            // The hook has reported an owner's panic, which must not keep the others alive.
            let _ = panic::catch_unwind(AssertUnwindSafe(move || {
                ManuallyDrop::into_inner(deferred).finish(&context)
            }));
            drop(waiters);
        }
        drop(running);
        if !is_idle {
            thread::sleep(pause);
        }
    }
}

impl Release {
    /// Work stays open while its stream captures, and the waiter may be the one who is to end that capture.
    fn is_awaited_in(&self, context: usize) -> bool {
        self.context.cuda.cu_ctx().addr() == context
            && !self.deferred.work.iter().any(|pending| matches!(pending, Pending::Open(_)))
    }
}
