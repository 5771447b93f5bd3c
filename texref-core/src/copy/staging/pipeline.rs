//! One staged copy: the caller's thread passes parts between the workers and the bus, as the [`Ring`] allows.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::stager::{HostTask, RING_BYTES, Stager};
use crate::copy::device_box::DeviceBox;
use crate::copy::in_flight::queue_packed;
use crate::error::Result;
use crate::plan::direction::Direction;
use crate::plan::ring::Ring;
use crate::plan::split::Split;
use crate::sync::stream::Stream;
use crate::sys::event::Event;
use crate::sys::lock::lock;

/// A worker polls for this long before it sleeps, because waking it costs the caller's thread.
const PATIENCE: Duration = Duration::from_micros(300);

/// A part's number, its task and its cell.
type Assignment<'a, P> = (usize, P, &'a mut [u8]);

pub(super) fn run(
    stager: &mut Stager,
    direction: Direction,
    device: DeviceBox<'_>,
    parts: Split,
    mut host_tasks: impl Iterator<Item = impl HostTask>,
) -> Result<()> {
    let (stager, box_of) = (&*stager, |run: Range<usize>| device.part(parts.joined(run)));
    let cell_bytes = box_of(0..1).bytes();
    let cells = RING_BYTES / cell_bytes;
    let mut ring = Ring::new(direction, parts.count(), parts.adjoining(), cells);
    let (to_workers, tasks) = crossbeam_channel::bounded(cells);
    let (finished, from_workers) = crossbeam_channel::bounded(cells);
    stager.workers.in_place_scope(|scope| {
        let mut bus = Bus { stream: device.stream(), in_transit: VecDeque::new(), is_idle: false };
        // Moved in, so that the workers are let go before the bus is waited for, also after an error.
        let (to_workers, mut are_asleep) = (to_workers, true);
        while !ring.is_finished() {
            if let Ok(outcome) = from_workers.try_recv() {
                ring.exchanged(thread::Result::unwrap_or_else(outcome, |payload| {
                    panic::resume_unwind(payload)
                }));
            } else if let Some(run) = ring.queue() {
                let offset = ring.cell_of(run.start) * cell_bytes;
                // SAFETY: the ring lends those cells to nobody until the copy has arrived, or the bus is dropped.
                unsafe { queue_packed(&stager.pages, offset, direction, box_of(run)) }?;
                bus.mark()?;
            } else if let Some(part) = ring.hand_over() {
                let offset = ring.cell_of(part) * cell_bytes;
                // SAFETY: the stager is exclusively borrowed, and the ring leaves the cell alone until it is exchanged.
                let cell = unsafe { stager.pages.part(offset..offset + box_of(part..part + 1).bytes()) };
                let assignment = (part, host_tasks.next().expect("each part has a task"), cell);
                to_workers.send(assignment).expect("the receiver outlives this");
            } else if mem::take(&mut are_asleep) {
                // Waking them all takes long, so the first finds its tasks ready.
                scope.spawn_broadcast(|_, worker| {
                    work(&tasks, &finished, &mut lock(&stager.spares[worker.index()]))
                });
            } else if bus.has_arrival()? {
                ring.arrived();
            } else if ring.is_bus_idle()
                && let Ok((part, task, cell)) = tasks.try_recv()
            {
                task(cell, &mut lock(&stager.spares[stager.workers.current_num_threads()]));
                ring.exchanged(part);
            } else {
                thread::yield_now();
            }
        }
        drop(to_workers);
        bus.finish()
    })
}

/// Runs tasks on their cells, until the sender is dropped.
fn work<P: HostTask>(
    tasks: &Receiver<Assignment<'_, P>>,
    finished: &Sender<thread::Result<usize>>,
    spare: &mut Vec<u8>,
) {
    let next = || {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            match tasks.try_recv() {
                Err(TryRecvError::Empty) => thread::yield_now(),
                received => return received.ok(),
            }
        }
        tasks.recv().ok()
    };
    for (part, task, cell) in iter::from_fn(next) {
        let _ = finished.send(panic::catch_unwind(AssertUnwindSafe(|| task(cell, spare))).map(|()| part));
    }
}

/// Follows the copies in transit. Dropping it waits for them all.
struct Bus<'a> {
    stream: Stream<'a>,
    in_transit: VecDeque<Event>,
    is_idle: bool,
}

impl Bus<'_> {
    /// Notes a copy that was just queued.
    fn mark(&mut self) -> Result<()> {
        self.in_transit.push_back(self.stream.mark()?);
        Ok(())
    }

    /// Whether the oldest copy is done, which is told once.
    fn has_arrival(&mut self) -> Result<bool> {
        let is_done = self.in_transit.front().map_or(Ok(false), Event::poll)?;
        Ok(is_done && self.in_transit.pop_front().is_some())
    }

    fn finish(mut self) -> Result<()> {
        self.is_idle = true;
        self.stream.synchronize()
    }
}

impl Drop for Bus<'_> {
    /// After an error or a panic too, no copy outlasts its cells or the claim on its device memory.
    fn drop(&mut self) {
        if !self.is_idle {
            let _ = self.stream.synchronize();
        }
    }
}
