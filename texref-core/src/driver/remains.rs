//! Frees dropped storage, once nothing can be using it.

use std::mem;

use super::allocation::{Memory, fence};
use super::context::Context;
use super::kept::Objects;
use super::retired::Batch;
use super::stream::{Event, StreamId};
use super::{OutsideCapture, lock};
use crate::Error;
use crate::state::uses::Uses;

/// What dropped storage owned, in the order in which it is destroyed.
pub(crate) struct Remains {
    pub(super) uses: Vec<Uses<StreamId, Event>>,
    pub(super) _objects: Objects,
    pub(super) _memory: Memory,
}

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Remains {}

/// Waits for the uses of `dropped` and frees it, and likewise any storage that was put off before.
///
/// A stream cannot be waited for while it captures a graph. Storage that such a stream may be using is put off
/// until the context's next allocation or drop.
pub(super) fn free(context: &Context, dropped: Option<Remains>) {
    let put_off = mem::take(&mut *lock(&context.state.put_off));
    let _outside = OutsideCapture::enter();
    for mut remains in put_off.into_iter().chain(dropped) {
        match context.enter().and_then(|()| fence(context, &mut remains.uses)) {
            Ok(events) => drop(Batch { events, objects: Vec::new() }),
            Err(Error::Capturing) => {
                lock(&context.state.put_off).push(remains);
                continue;
            }
            // The context has faulted or the driver has shut down, so no kernel is running.
            Err(_) => {}
        }
    }
}
