//! Streams and events. Work runs at once, unless it is behind a hold, which lasts until something waits or keeps
//! polling for it. So whatever is not ordered after held work overtakes it, every time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cudarc::driver::sys::CUresult::*;

use crate::device::{Device, Handle, Result, THREAD, new_handle};
use crate::memory::Memory;

/// So many queries in vain, with nothing queued between them, are a wait.
const MAX_POLLS: usize = 100;

pub type Action = Arc<dyn Fn(&mut Memory) + Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Legacy,
    PerThread(Handle),
    NonBlocking,
}

pub struct Stream {
    pub context: Handle,
    pub kind: Kind,
    /// Its latest step.
    pub tail: Handle,
    pub capture: Option<Handle>,
}

pub struct Event {
    pub context: Handle,
    pub recorded: Recorded,
}

#[derive(Clone, Copy)]
pub enum Recorded {
    Never,
    After(Handle),
    InCapture(Handle),
}

pub enum Task {
    Nothing,
    Hold,
    Trap,
    Run(Action),
}

struct Step {
    context: Handle,
    after: Vec<Handle>,
    task: Task,
}

/// The steps that have not run, in the order in which they were queued.
#[derive(Default)]
pub struct Work(BTreeMap<Handle, Step>);

impl Device {
    /// The stream that a handle means here.
    pub fn stream(&mut self, handle: Handle) -> Result<Handle> {
        let kind = match handle {
            0 | 1 => Kind::Legacy,
            2 => Kind::PerThread(THREAD.with(|&thread| thread)),
            _ => return Ok(*self.streams.get_key_value(&handle).expect("the stream was destroyed").0),
        };
        let context = self.context()?;
        let known = self.streams.iter().find(|(_, stream)| (stream.context, stream.kind) == (context, kind));
        known.map(|(&handle, _)| handle).map_or_else(|| self.new_stream(kind), Ok)
    }

    pub fn new_stream(&mut self, kind: Kind) -> Result<Handle> {
        let (handle, context) = (new_handle(), self.context()?);
        self.streams.insert(handle, Stream { context, kind, tail: 0, capture: None });
        Ok(handle)
    }

    /// The streams that this one is ordered with: the legacy stream with each thread's own, and the reverse.
    pub fn peers(&self, stream: Handle) -> impl Iterator<Item = &Stream> {
        let own = &self.streams[&stream];
        self.streams.values().filter(|other| {
            let kinds = (own.kind, other.kind);
            other.context == own.context
                && matches!(kinds, (Kind::Legacy, Kind::PerThread(_)) | (Kind::PerThread(_), Kind::Legacy))
        })
    }

    pub fn queue(&mut self, stream: Handle, action: impl Fn(&mut Memory) + Send + Sync + 'static) -> Result {
        self.submit(stream, Task::Run(Arc::new(action)), None).map(drop)
    }

    pub fn submit(&mut self, stream: Handle, task: Task, awaited: Option<Handle>) -> Result<Recorded> {
        let stream = self.stream(stream)?;
        if let Some(capture) = self.capture_of(stream)? {
            if let Task::Run(action) = task {
                self.captures.get_mut(&capture).expect("it is running").actions.push(action);
            }
            return Ok(Recorded::InCapture(capture));
        }
        let Stream { context, tail, .. } = self.streams[&stream];
        let after = self.peers(stream).map(|peer| peer.tail).chain([tail]).chain(awaited).collect();
        let step = new_handle();
        if !matches!(task, Task::Nothing) {
            self.polls = 0;
        }
        self.streams.get_mut(&stream).expect("it is alive").tail = step;
        self.work.0.insert(step, Step { context, after, task });
        self.run_if_ready(step);
        Ok(Recorded::After(step))
    }

    pub fn event(&mut self, event: Handle) -> &mut Event {
        self.events.get_mut(&event).expect("the event was destroyed")
    }

    pub fn record(&mut self, event: Handle, stream: Handle) -> Result {
        let resolved = self.stream(stream)?;
        if self.streams[&resolved].context != self.event(event).context {
            return Err(CUDA_ERROR_INVALID_HANDLE);
        }
        self.event(event).recorded = self.submit(stream, Task::Nothing, None)?;
        Ok(())
    }

    pub fn wait(&mut self, stream: Handle, event: Handle) -> Result {
        let resolved = self.stream(stream)?;
        match (self.event(event).recorded, self.capture_of(resolved)?) {
            (Recorded::Never, _) => Ok(()),
            (Recorded::After(_), Some(capture)) => {
                self.invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
            }
            (Recorded::After(step), None) => self.submit(stream, Task::Nothing, Some(step)).map(drop),
            (Recorded::InCapture(capture), _) => self.draw_in(resolved, capture),
        }
    }

    /// The step that the host may wait for, or ask about, in place of an event.
    pub fn event_step(&mut self, event: Handle) -> Result<Handle> {
        match self.event(event).recorded {
            Recorded::Never => self.forbid_in_captures().map(|()| 0),
            Recorded::After(step) => self.forbid_in_captures().map(|()| step),
            Recorded::InCapture(capture) => self.invalidate(capture, CUDA_ERROR_CAPTURED_EVENT),
        }
    }

    /// Likewise for a stream.
    pub fn stream_step(&mut self, stream: Handle) -> Result<Handle> {
        self.forbid_in_captures()?;
        match self.submit(stream, Task::Nothing, None)? {
            Recorded::InCapture(capture) => self.invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED),
            Recorded::After(step) => Ok(step),
            Recorded::Never => unreachable!("it was just submitted"),
        }
    }

    pub fn query(&mut self, step: Handle) -> Result {
        if !self.work.0.contains_key(&step) {
            return Ok(());
        }
        self.polls += 1;
        if self.polls >= MAX_POLLS {
            self.polls = 0;
            self.finish(vec![step]);
        }
        Err(CUDA_ERROR_NOT_READY)
    }

    /// Ends the holds that these steps are behind, and no others.
    pub fn finish(&mut self, mut steps: Vec<Handle>) {
        let mut seen = BTreeSet::new();
        while let Some(handle) = steps.pop() {
            if let Some(step) = self.work.0.get_mut(&handle).filter(|_| seen.insert(handle)) {
                steps.extend(&step.after);
                if matches!(step.task, Task::Hold) {
                    step.task = Task::Nothing;
                }
            }
        }
        for step in Vec::from_iter(self.work.0.keys().copied()) {
            self.run_if_ready(step);
        }
    }

    pub fn finish_context(&mut self, context: Handle) {
        let steps = self.work.0.iter().filter(|(_, step)| step.context == context);
        self.finish(steps.map(|(&handle, _)| handle).collect());
    }

    fn run_if_ready(&mut self, handle: Handle) {
        let step = &self.work.0[&handle];
        if matches!(step.task, Task::Hold)
            || step.after.iter().any(|earlier| self.work.0.contains_key(earlier))
        {
            return;
        }
        match self.work.0.remove(&handle).expect("it is queued").task {
            Task::Run(action) => action(&mut self.memory),
            Task::Trap => self.failure = Some(CUDA_ERROR_LAUNCH_FAILED),
            Task::Nothing | Task::Hold => {}
        }
    }
}
