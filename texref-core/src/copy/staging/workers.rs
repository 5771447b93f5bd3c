//! Threads that help a caller with tasks that borrow from it.
//!
//! On a busy host a worker may not run for milliseconds. A scoped pool would wait for it all the same. Here the
//! caller takes any task that no worker has begun, and so waits only for those that are under way.

use std::marker::PhantomData;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use std::{hint, iter, mem, thread};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

/// With the caller, about this many threads that copy memory fill the bus.
const MAX_WORKERS: usize = 8;
/// Either side polls for this long before it sleeps, because waking it costs the other.
const POLLING: Duration = Duration::from_micros(300);

/// What a task is told of the thread that runs it.
#[derive(Default)]
pub(crate) struct Runner {
    /// The caller does nearly all tasks on a busy host, and few on an idle one.
    pub is_caller: bool,
    pub spare: Vec<u8>,
}

/// A task, with its number.
type Task<'a> = (usize, Box<dyn FnOnce(&mut Runner) + Send + 'a>);

/// The threads end when this is dropped.
pub(super) struct Workers {
    to_workers: Sender<Task<'static>>,
    waiting: Receiver<Task<'static>>,
    finished: Receiver<thread::Result<usize>>,
    caller: Runner,
}

impl Workers {
    /// Starts a thread for each other core that this thread may use.
    pub fn start() -> Self {
        let ((to_workers, waiting), (report, finished)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
        let other_cores = thread::available_parallelism().map_or(1, NonZero::get) - 1;
        for _ in 0..other_cores.min(MAX_WORKERS) {
            let (tasks, report) = (waiting.clone(), report.clone());
            // The caller does the share of one that cannot be started.
            let _ = thread::Builder::new().name("texref-copy".into()).spawn(move || work(&tasks, &report));
        }
        Self { to_workers, waiting, finished, caller: Runner { is_caller: true, spare: Vec::new() } }
    }

    /// When it returns or unwinds, each task that `body` added has run or been dropped.
    pub fn scope<'a, R>(&mut self, body: impl FnOnce(&mut Scope<'_, 'a>) -> R) -> R {
        body(&mut Scope { workers: self, unfinished: 0, invariant: PhantomData })
    }
}

/// Takes tasks that borrow for `'a`. A task's panic is passed on by the call that would give its number.
pub(super) struct Scope<'workers, 'a> {
    workers: &'workers mut Workers,
    unfinished: usize,
    invariant: PhantomData<&'a mut &'a ()>,
}

impl<'a> Scope<'_, 'a> {
    pub fn add(&mut self, number: usize, task: impl FnOnce(&mut Runner) + Send + 'a) {
        // SAFETY: only the lifetime changes. `Workers::scope` ends within `'a`, and its drop of this ends the task.
        let task = unsafe { mem::transmute::<Task<'a>, Task<'static>>((number, Box::new(task))) };
        self.workers.to_workers.send(task).expect("the receiver is beside the sender");
        self.unfinished += 1;
    }

    /// The number of a task that a worker has finished, which is told once.
    pub fn take_finished(&mut self) -> Option<usize> {
        let outcome = self.workers.finished.try_recv().ok()?;
        Some(self.count(outcome))
    }

    /// Like [`take_finished`](Self::take_finished), if a task is known to be under way.
    pub fn await_finished(&mut self) -> usize {
        let outcome = receive(&self.workers.finished, hint::spin_loop).expect("a worker has a task");
        self.count(outcome)
    }

    /// Runs the oldest task that no worker has begun, and gives its number.
    pub fn run_one(&mut self) -> Option<usize> {
        let outcome = run(self.workers.waiting.try_recv().ok()?, &mut self.workers.caller);
        Some(self.count(outcome))
    }

    fn count(&mut self, outcome: thread::Result<usize>) -> usize {
        self.unfinished -= 1;
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

impl Drop for Scope<'_, '_> {
    fn drop(&mut self) {
        let under_way = self.unfinished - self.workers.waiting.try_iter().count();
        self.workers.finished.iter().take(under_way).for_each(drop);
    }
}

fn work(tasks: &Receiver<Task<'_>>, report: &Sender<thread::Result<usize>>) {
    let mut runner = Runner::default();
    for task in iter::from_fn(|| receive(tasks, thread::yield_now)) {
        let _ = report.send(run(task, &mut runner));
        // Whoever else wants this core has it now, and not in the middle of a task that the caller needs.
        thread::yield_now();
    }
}

fn run((number, task): Task<'_>, runner: &mut Runner) -> thread::Result<usize> {
    panic::catch_unwind(AssertUnwindSafe(|| task(runner))).map(|()| number)
}

/// `None` once the senders are gone.
fn receive<T>(channel: &Receiver<T>, pause: impl Fn()) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < POLLING {
        match channel.try_recv() {
            Err(TryRecvError::Empty) => pause(),
            received => return received.ok(),
        }
    }
    channel.recv().ok()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn each_task_runs_once_and_none_outlasts_a_scope_that_unwinds() {
        let mut workers = Workers::start();
        for failing in [3, usize::MAX, 40, usize::MAX] {
            let (begun, ended, mut told) = (&AtomicUsize::new(0), &AtomicUsize::new(0), Vec::new());
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
                workers.scope(|scope| {
                    for number in 0..50 {
                        scope.add(number, move |_| {
                            assert!(number != failing, "on purpose");
                            begun.fetch_add(1, Ordering::SeqCst);
                            thread::sleep(Duration::from_millis(1));
                            ended.fetch_add(1, Ordering::SeqCst);
                        });
                    }
                    while told.len() < 50 {
                        let number = scope.take_finished().or_else(|| scope.run_one());
                        told.push(number.unwrap_or_else(|| scope.await_finished()));
                    }
                });
            }));
            let ran = ended.load(Ordering::SeqCst);
            thread::sleep(Duration::from_millis(10));
            assert_eq!(begun.load(Ordering::SeqCst), ran);
            assert_eq!(outcome.is_err(), failing < 50);
            told.sort_unstable();
            assert!(outcome.is_err() || (ran == 50 && told.into_iter().eq(0..50)));
        }
    }
}
