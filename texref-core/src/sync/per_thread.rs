//! The per-thread stream, which has one handle but is another stream on each thread.
//!
//! Driver 580 hangs a thread that ends with work queued on that stream, once the context has allocated any of
//! cudarc's slices. So a thread on whose stream texref has worked waits for it as it ends.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use cudarc::driver::CudaContext;

use super::context::Context;
use crate::error::Result;
use crate::sys::capture::OutsideCapture;
use crate::sys::stream;

struct ThisThread {
    identity: Arc<()>,
    /// The handles of the contexts in which it has used its stream.
    contexts: RefCell<Vec<usize>>,
}

thread_local! {
    static THIS_THREAD: ThisThread = ThisThread { identity: Arc::new(()), contexts: RefCell::default() };
}

impl Drop for ThisThread {
    fn drop(&mut self) {
        for Context { cuda, .. } in Context::all() {
            let own = cuda.per_thread_stream();
            // After a fault, or in a capture, there is nothing that can be waited for.
            if self.contexts.get_mut().contains(&cuda.cu_ctx().addr())
                && stream::is_capturing(&own) == Ok(false)
            {
                let _ = stream::synchronize(&own, &OutsideCapture::enter());
            }
        }
    }
}

/// Makes this thread wait for its own stream in `context` as it ends.
pub(super) fn finish_at_thread_exit(context: &Arc<CudaContext>) -> Result<()> {
    let handle = Context::of(context)?.cuda.cu_ctx().addr();
    let _ = THIS_THREAD.try_with(|thread| {
        let mut contexts = thread.contexts.borrow_mut();
        if !contexts.contains(&handle) {
            contexts.push(handle);
        }
    });
    Ok(())
}

/// Whether that wait has been, as it may have for the destructors of other thread-locals.
pub(super) fn is_past_exit() -> bool {
    THIS_THREAD.try_with(|_| ()).is_err()
}

/// Names a thread, and tells when it has ended.
#[derive(Clone)]
pub(crate) struct ThreadId(Weak<()>);

impl ThreadId {
    pub fn current() -> Self {
        Self(THIS_THREAD.try_with(|thread| Arc::downgrade(&thread.identity)).unwrap_or_default())
    }

    pub fn is_current(&self) -> bool {
        THIS_THREAD.try_with(|thread| Arc::as_ptr(&thread.identity) == self.0.as_ptr()).unwrap_or(false)
    }

    pub fn has_ended(&self) -> bool {
        self.0.strong_count() == 0
    }
}
