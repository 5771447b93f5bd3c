//! One staged copy: the caller's thread passes blocks between the workers and the bus, as the [`Ring`] allows.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::{Crew, Parcel, RING_BYTES};
use crate::Result;
use crate::copy::{Area, Blocks};
use crate::driver::event::Event;
use crate::driver::lock;
use crate::driver::stream::Stream;
use crate::driver::transfer::Direction;
use crate::state::ring::Ring;

/// A worker polls for this long before it sleeps, because waking it costs the caller's thread.
const PATIENCE: Duration = Duration::from_micros(300);

/// A block's number, its parcel and its cell.
type Task<'a, P> = (usize, P, &'a mut [u8]);

pub(super) fn run(
    crew: &mut Crew,
    stream: Stream<'_>,
    direction: Direction,
    area: Area<'_>,
    blocks: Blocks,
    mut parcels: impl Iterator<Item = impl Parcel>,
) -> Result<()> {
    let (crew, area_of) = (&*crew, |run: Range<usize>| area.block(blocks.joined(run)));
    let cell_bytes = area_of(0..1).bytes();
    let cells = RING_BYTES / cell_bytes;
    let mut ring = Ring::new(direction, blocks.count(), blocks.adjoining(), cells);
    let (to_workers, tasks) = crossbeam_channel::bounded(cells);
    let (finished, from_workers) = crossbeam_channel::bounded(cells);
    crew.workers.in_place_scope(|scope| {
        let mut bus = Bus { stream, in_transit: VecDeque::new(), is_idle: false };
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
                unsafe { crew.pages.queue(stream, direction, offset, area_of(run)) }?;
                bus.mark()?;
            } else if let Some(block) = ring.hand_over() {
                let offset = ring.cell_of(block) * cell_bytes;
                // SAFETY: the crew is exclusively borrowed, and the ring leaves the cell alone until it is exchanged.
                let cell = unsafe { crew.pages.part(offset..offset + area_of(block..block + 1).bytes()) };
                let task = (block, parcels.next().expect("each block has a parcel"), cell);
                to_workers.send(task).expect("the receiver outlives this");
            } else if mem::take(&mut are_asleep) {
                // Waking them all takes long, so the first finds its tasks ready.
                scope.spawn_broadcast(|_, worker| {
                    work(&tasks, &finished, &mut lock(&crew.spares[worker.index()]))
                });
            } else if bus.has_arrival()? {
                ring.arrived();
            } else if ring.is_bus_idle()
                && let Ok((block, parcel, cell)) = tasks.try_recv()
            {
                parcel(cell, &mut lock(&crew.spares[crew.workers.current_num_threads()]));
                ring.exchanged(block);
            } else {
                thread::yield_now();
            }
        }
        drop(to_workers);
        bus.finish()
    })
}

/// Exchanges parcels with their cells, until the sender is dropped.
fn work<P: Parcel>(
    tasks: &Receiver<Task<'_, P>>,
    finished: &Sender<thread::Result<usize>>,
    spare: &mut Vec<u8>,
) {
    let next = || {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            match tasks.try_recv() {
                Err(TryRecvError::Empty) => thread::yield_now(),
                task => return task.ok(),
            }
        }
        tasks.recv().ok()
    };
    for (block, parcel, cell) in iter::from_fn(next) {
        let _ = finished.send(panic::catch_unwind(AssertUnwindSafe(|| parcel(cell, spare))).map(|()| block));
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
