//! Runs random programs against a model of streams, in which each knows the set of launches that it follows.

use std::cell::{Cell, RefCell};

use fastrand::Rng;

use super::*;
use crate::Error;

/// A set of launches, one bit each.
type Launches = u128;

struct Device {
    /// What each stream follows, and whether the program still has it.
    streams: RefCell<Vec<(Launches, bool)>>,
    /// Launches that the host knows are finished.
    finished: Cell<Launches>,
    events: Cell<usize>,
    rng: RefCell<Rng>,
    failure_rate: f32,
}

impl Device {
    fn new(seed: u64, streams: usize, failure_rate: f32) -> Self {
        let (streams, rng) = (RefCell::new(vec![(0, true); streams]), RefCell::new(Rng::with_seed(seed)));
        Self { streams, finished: Cell::new(0), events: Cell::new(0), rng, failure_rate }
    }

    fn call(&self) -> Result<()> {
        if self.rng.borrow_mut().f32() < self.failure_rate { Err(Error::Capturing) } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
struct On<'a>(&'a Device, usize);

impl On<'_> {
    fn follows(self) -> Launches {
        self.0.streams.borrow()[self.1].0
    }
}

#[derive(Clone)]
struct Event<'a> {
    device: &'a Device,
    follows: Launches,
    number: usize,
}

impl Marker for Event<'_> {
    fn is_done(&self) -> bool {
        let is_done = self.device.rng.borrow_mut().u8(..4) > 0;
        if is_done {
            self.device.finished.update(|finished| finished | self.follows);
        }
        is_done
    }
    fn covers(&self, other: &Self) -> bool {
        self.number > other.number
    }
}

impl<'a> Retained for On<'a> {
    type Event = Event<'a>;

    fn mark(&self) -> Result<Option<Event<'a>>> {
        self.0.call()?;
        self.0.events.update(|count| count + 1);
        Ok(Some(Event { device: self.0, follows: self.follows(), number: self.0.events.get() }))
    }
    fn is_abandoned(&self) -> bool {
        !self.0.streams.borrow()[self.1].1
    }
}

impl<'a> Queue for On<'a> {
    type Id = usize;
    type Retained = Self;

    fn id(&self) -> usize {
        self.1
    }
    fn is(&self, id: &usize) -> bool {
        self.1 == *id
    }
    fn wait(&self, event: &Event<'a>) -> Result<()> {
        self.0.call().map(|()| self.0.streams.borrow_mut()[self.1].0 |= event.follows)
    }
}

/// One array, and a program that keeps the borrow checker's rules.
struct Program<'a> {
    device: &'a Device,
    uses: Uses<usize, On<'a>>,
    views: Vec<(On<'a>, Access)>,
    /// Reads whose threads have recorded their events, and have yet to add them.
    unlisted: Vec<(On<'a>, Pending<On<'a>>)>,
    launches: Vec<Access>,
}

impl<'a> Program<'a> {
    fn new(device: &'a Device) -> Self {
        Self { device, uses: Uses::default(), views: vec![], unlisted: vec![], launches: vec![] }
    }

    fn conflicting(&self, access: Access) -> Launches {
        let conflicts = |earlier: Access| access == Access::Write || earlier == Access::Write;
        (0..).zip(&self.launches).map(|(bit, &earlier)| Launches::from(conflicts(earlier)) << bit).sum()
    }

    fn list_reads(&mut self) {
        while let Some((stream, pending)) = self.unlisted.pop() {
            self.uses.add(&stream, Access::Read, pending);
        }
    }

    fn order(&mut self, stream: On<'a>, access: Access) -> Result<bool> {
        // Conflicting views end without a word, as they do when dropped or forgotten.
        self.views.retain(|&(_, held)| access == Access::Read && held == Access::Read);
        if access == Access::Write {
            self.list_reads();
        }
        self.uses.order(&stream, access)
    }

    fn view(&mut self, stream: On<'a>, access: Access) {
        let Ok(is_open) = self.order(stream, access) else { return };
        if !is_open {
            self.uses.add(&stream, access, Pending::Open(stream));
        }
        self.views.push((stream, access));
        self.launch(stream, access);
    }

    fn typed(&mut self, stream: On<'a>, access: Access, waits: bool) {
        let Ok(_) = self.order(stream, access) else { return };
        self.launch(stream, access);
        let mut pending = Pending::Open(stream);
        if waits {
            self.device.finished.update(|finished| finished | stream.follows());
            pending = Pending::Done;
        }
        let _ = pending.close();
        match access {
            Access::Read => self.unlisted.push((stream, pending)),
            Access::Write => self.uses.add(&stream, access, pending),
        }
    }

    fn launch(&mut self, stream: On<'a>, access: Access) {
        let unordered = self.conflicting(access) & !(stream.follows() | self.device.finished.get());
        assert_eq!(unordered, 0, "launch {} is not ordered after {unordered:#b}", self.launches.len());
        self.device.streams.borrow_mut()[stream.1].0 |= 1 << self.launches.len();
        self.launches.push(access);
    }

    fn assert_a_drop_would_wait_for_all(&mut self) {
        self.list_reads();
        let follows = self.uses.pending().fold(self.device.finished.get(), |all, pending| match pending {
            Pending::Open(stream) => all | stream.follows(),
            Pending::Until(event) => all | event.follows,
            Pending::Done => all,
        });
        assert_eq!(self.conflicting(Access::Write) & !follows, 0);
    }

    fn step(&mut self, rng: &mut Rng, write_rate: f32) {
        let stream = On(self.device, rng.usize(..self.device.streams.borrow().len()));
        let access = if rng.f32() < write_rate { Access::Write } else { Access::Read };
        match (rng.u8(..16), rng.choice(self.views.clone())) {
            _ if stream.is_abandoned() => {}
            (0..=2, _) => self.view(stream, access),
            (3..=8, _) => self.typed(stream, access, rng.u8(..8) == 0),
            (9..=10, Some((stream, access))) => self.launch(stream, access),
            (11, _) => {
                self.views.retain(|(held, _)| held.1 != stream.1);
                let mut streams = self.device.streams.borrow_mut();
                streams[stream.1].1 = false;
                streams.push((0, true));
            }
            (12, _) => {
                // A read through a table, whose own stream has not been ordered after the writer here.
                self.views.retain(|&(_, held)| held == Access::Read);
                let elsewhere = On(self.device, rng.usize(..self.device.streams.borrow().len()));
                if self.order(stream, Access::Read).is_ok() {
                    self.launch(stream, Access::Read);
                    self.uses.inherit(Pending::Open(stream));
                    self.uses.inherit(Pending::Open(elsewhere));
                }
            }
            _ => self.assert_a_drop_would_wait_for_all(),
        }
    }
}

#[test]
fn conflicting_uses_are_always_ordered() {
    for seed in 0..2000 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let [streams, failure_rate, write_rate] =
            [[2.0, 4.0, 40.0], [0.0, 0.02, 0.2], [0.02, 0.2, 0.6]].map(|of| of[rng.usize(..3)]);
        let device = Device::new(rng.u64(..), streams as usize, failure_rate);
        let mut program = Program::new(&device);
        while program.launches.len() < 127 {
            program.step(&mut rng, write_rate);
        }
    }
}

#[test]
fn readers_do_not_wait_for_each_other_nor_block_the_host() {
    let device = Device::new(0, 3, 0.0);
    let mut program = Program::new(&device);
    program.view(On(&device, 0), Access::Write);
    program.view(On(&device, 1), Access::Read);
    program.view(On(&device, 2), Access::Read);
    assert_eq!((On(&device, 2).follows(), device.finished.get()), (0b101, 0));
}

#[test]
fn a_stream_waits_for_a_typed_launch_alone_however_many_came_before() {
    for count in 1..100 {
        let device = Device::new(0, 2, 0.0);
        let mut program = Program::new(&device);
        (0..count).for_each(|_| program.typed(On(&device, 0), Access::Write, false));
        device.streams.borrow_mut()[0].0 |= 1 << 127;
        program.typed(On(&device, 1), Access::Read, false);
        assert_eq!(On(&device, 1).follows(), (2 << count) - 1);
    }
}

#[test]
fn readers_on_streams_that_come_and_go_take_bounded_memory() {
    let (device, mut uses) = (Device::new(0, 1000, 0.0), Uses::default());
    for stream in (0..1000).map(|index| On(&device, index)) {
        let mut pending = Pending::Open(stream);
        if stream.1 % 2 == 0 {
            pending.close().unwrap();
        }
        uses.add(&stream, Access::Read, pending);
        device.streams.borrow_mut()[stream.1].1 = false;
        assert!(uses.readers.len() <= 2 * READERS_BEFORE_PRUNING);
    }
}
