//! Keeps a thread of texref's out of the driver while the process exits, which tears the driver down.

use std::ffi::c_int;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::lock::lock;

/// How long the exit waits, in case the thread is blocked in the program's own code.
const PATIENCE: Duration = Duration::from_secs(1);

struct State {
    is_exiting: bool,
    is_running: bool,
}

static STATE: Mutex<State> = Mutex::new(State { is_exiting: false, is_running: false });
static STOPPED: Condvar = Condvar::new();

unsafe extern "C" {
    fn atexit(handler: extern "C" fn()) -> c_int;
}

/// Comes once, after the driver has started and before the thread does.
pub(crate) fn prepare() {
    // SAFETY: the handler may run at any time. It is registered after the driver's, and so runs before them.
    unsafe { atexit(stop) };
}

/// Holds the exit back while it lives. Only one thread makes these.
pub(crate) struct BeforeExit(());

impl BeforeExit {
    /// It never returns once the process is exiting.
    pub fn enter() -> Self {
        let state = STOPPED.wait_while(lock(&STATE), |state| state.is_exiting);
        state.expect("nothing panics under this lock").is_running = true;
        Self(())
    }
}

impl Drop for BeforeExit {
    fn drop(&mut self) {
        let mut state = lock(&STATE);
        state.is_running = false;
        if state.is_exiting {
            STOPPED.notify_all();
        }
    }
}

extern "C" fn stop() {
    let mut state = lock(&STATE);
    state.is_exiting = true;
    drop(STOPPED.wait_timeout_while(state, PATIENCE, |state| state.is_running));
}
