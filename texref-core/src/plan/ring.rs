//! The schedule of a staged copy: which part may go to the workers, and which to the bus.
//!
//! The parts take the cells of a ring in turn. Small parts start the bus soon, but it idles between copies. So
//! parts that are ready together, and adjoin in the ring and on the device, go as one copy.

use std::collections::VecDeque;
use std::ops::Range;

use super::direction::Direction;

const MAX_IN_TRANSIT: usize = 8;
/// With one copy running and one queued, the next can wait to grow.
const BUSY: usize = 2;
/// A copy waits for a sixteenth of the ring. Queuing smaller ones would slow a caller that does the tasks too.
const MAX_COPIES_PER_LAP: usize = 16;
/// A copy takes at most a quarter of the ring, so that the workers always have room.
const MIN_COPIES_PER_LAP: usize = 4;

pub(crate) struct Ring {
    direction: Direction,
    parts: usize,
    /// Parts adjoin on the device in groups of this many.
    adjoining: usize,
    /// For each cell, whether a worker has finished with it ahead of an earlier one.
    is_exchanged: Vec<bool>,
    /// How many parts, from the first, have gone to the workers, come back, been queued, and crossed the bus.
    handed: usize,
    exchanged: usize,
    queued: usize,
    arrived: usize,
    /// Where each copy in transit ends.
    in_transit: VecDeque<usize>,
}

impl Ring {
    pub fn new(direction: Direction, parts: usize, adjoining: usize, cells: usize) -> Self {
        let (is_exchanged, in_transit) = (vec![false; cells], VecDeque::with_capacity(MAX_IN_TRANSIT));
        Self {
            direction,
            parts,
            adjoining,
            is_exchanged,
            handed: 0,
            exchanged: 0,
            queued: 0,
            arrived: 0,
            in_transit,
        }
    }

    fn cells(&self) -> usize {
        self.is_exchanged.len()
    }

    pub fn cell_of(&self, part: usize) -> usize {
        part % self.cells()
    }

    /// The next part for the workers. Its cell is theirs until [`exchanged`](Self::exchanged).
    pub fn hand_over(&mut self) -> Option<usize> {
        let (ahead, _) = self.direction.order(self.cells(), 0);
        let part = Some(self.handed).filter(|&part| part < self.parts.min(self.arrived + ahead))?;
        self.handed += 1;
        Some(part)
    }

    pub fn exchanged(&mut self, part: usize) {
        let cells = self.cells();
        self.is_exchanged[part % cells] = true;
        while std::mem::take(&mut self.is_exchanged[self.exchanged % cells]) {
            self.exchanged += 1;
        }
    }

    /// The parts of the next copy. Their cells adjoin, and are the bus's until it has [`arrived`](Self::arrived).
    pub fn queue(&mut self) -> Option<Range<usize>> {
        let (start, cells, (_, ahead)) = (self.queued, self.cells(), self.direction.order(self.cells(), 0));
        let (ready, left) = (self.parts.min(self.exchanged + ahead) - start, self.parts - start);
        let wanted = match self.direction {
            Direction::Upload => left,
            // The workers wait for the first copy, and the caller for their work on the last.
            Direction::Download => left.div_ceil(2).min(start + 1),
        };
        let possible = (cells - start % cells).min(self.adjoining - start % self.adjoining);
        let full = wanted.min(possible).min(cells.div_ceil(MIN_COPIES_PER_LAP));
        let room = if ready >= full { MAX_IN_TRANSIT } else { BUSY };
        if ready == 0 || ready < full.min(cells / MAX_COPIES_PER_LAP) || self.in_transit.len() >= room {
            return None;
        }
        self.queued += ready.min(full);
        self.in_transit.push_back(self.queued);
        Some(start..self.queued)
    }

    pub fn is_bus_idle(&self) -> bool {
        self.in_transit.is_empty()
    }

    /// Whether the caller may do a task itself. Meanwhile it queues nothing, which would hold back an upload that
    /// the workers are keeping up with. A download is queued far ahead.
    pub fn can_spare_caller(&self, has_help: bool) -> bool {
        !has_help || self.is_bus_idle() || self.direction == Direction::Download
    }

    /// The oldest copy in transit is done.
    pub fn arrived(&mut self) {
        self.arrived = self.in_transit.pop_front().expect("a copy is in transit");
    }

    /// Whether all that is left is to wait for the bus.
    pub fn is_finished(&self) -> bool {
        self.queued == self.parts && self.exchanged == self.parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Cell {
        Free,
        Filling(usize),
        Full(usize),
        Emptying(usize),
    }

    /// Moves a part's cell on by a step of the side that fills it, or of the side that empties it.
    fn step(cells: &mut [Cell], part: usize, fills: bool, starts: bool) {
        let (from, to) = match (fills, starts) {
            (true, true) => (Cell::Free, Cell::Filling(part)),
            (true, false) => (Cell::Filling(part), Cell::Full(part)),
            (false, true) => (Cell::Full(part), Cell::Emptying(part)),
            (false, false) => (Cell::Emptying(part), Cell::Free),
        };
        assert_eq!(std::mem::replace(&mut cells[part % cells.len()], to), from);
    }

    #[test]
    fn in_any_order_of_events_each_block_passes_through_a_cell_of_its_own() {
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (is_upload, adjoining) = (random.bool(), random.usize(1..40));
            let (parts, mut cells) = (adjoining * random.usize(1..5), vec![Cell::Free; random.usize(1..30)]);
            let direction = if is_upload { Direction::Upload } else { Direction::Download };
            let mut ring = Ring::new(direction, parts, adjoining, cells.len());
            let (mut with_workers, mut on_bus, mut carried) = (Vec::new(), VecDeque::new(), 0);
            for turn in 0.. {
                assert!(turn < 100_000, "seed {seed} is stuck");
                match random.u8(0..4) {
                    _ if ring.is_finished() && on_bus.is_empty() => break,
                    0 => with_workers
                        .extend(ring.hand_over().inspect(|&part| step(&mut cells, part, is_upload, true))),
                    1 if !with_workers.is_empty() => {
                        let part = with_workers.swap_remove(random.usize(..with_workers.len()));
                        step(&mut cells, part, is_upload, false);
                        ring.exchanged(part);
                    }
                    2 => on_bus.extend(ring.queue().inspect(|run| {
                        let last = run.end - 1;
                        assert_eq!(
                            [run.start / adjoining, run.start / cells.len()],
                            [last / adjoining, last / cells.len()]
                        );
                        run.clone().for_each(|part| step(&mut cells, part, !is_upload, true));
                        carried += run.len();
                    })),
                    3 if !on_bus.is_empty() => {
                        on_bus
                            .pop_front()
                            .unwrap()
                            .for_each(|part| step(&mut cells, part, !is_upload, false));
                        ring.arrived();
                    }
                    _ => {}
                }
                assert!(on_bus.len() <= MAX_IN_TRANSIT);
            }
            assert!(carried == parts && cells.iter().all(|&cell| cell == Cell::Free), "seed {seed}");
        }
    }

    #[test]
    fn a_download_starts_and_ends_with_short_copies() {
        let mut ring = Ring::new(Direction::Download, 60, 60, 64);
        let next = || ring.queue().inspect(|_| ring.arrived()).map(|run| run.len());
        assert_eq!(std::iter::from_fn(next).collect::<Vec<_>>(), [1, 2, 4, 8, 16, 15, 7, 4, 2, 1]);
    }
}
