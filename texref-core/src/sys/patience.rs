//! Waits that keep a core busy only while they are short. The driver's own spin for as long as they last.

use std::time::{Duration, Instant};
use std::{hint, thread};

use crate::error::Result;

/// Past this, waking late costs a wait a few percent.
const SPIN: Duration = Duration::from_millis(2);
/// A sleep takes this part of the wait so far.
const SLEEP_DIVISOR: u32 = 32;
const MAX_SLEEP: Duration = Duration::from_millis(2);

/// Paces the polls of one wait.
#[derive(Default)]
pub(crate) struct Patience {
    start: Option<Instant>,
}

impl Patience {
    /// It never yields, because on a busy host that gives the core away for milliseconds.
    pub fn pause(&mut self) {
        match self.start.get_or_insert_with(Instant::now).elapsed() {
            waited if waited < SPIN => hint::spin_loop(),
            waited => thread::sleep(MAX_SLEEP.min(waited / SLEEP_DIVISOR)),
        }
    }
}

pub(super) fn poll_until(mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let mut patience = Patience::default();
    while !is_done()? {
        patience.pause();
    }
    Ok(())
}
