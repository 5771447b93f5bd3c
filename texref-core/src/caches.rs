//! Frees what texref keeps for later calls.

use std::sync::Arc;

use cudarc::driver::CudaContext;

use crate::copy::staging::pool;
use crate::error::Result;
use crate::sync::context::Context;
use crate::sync::deferred;
use crate::sys::event::EventPool;

/// Frees what texref keeps in `context` and is not using: the pinned memory and threads of large copies, idle events,
/// and storage that was dropped during a graph capture. Later calls make what they need again.
///
/// The driver frees the memory with the context anyway, but leak checkers report that.
pub fn release_caches(context: &Arc<CudaContext>) -> Result<()> {
    let context = Context::of(context)?;
    deferred::drop_all_due();
    context.enter()?;
    pool::release(&context);
    // SAFETY: the context is alive.
    unsafe { context.local::<Arc<EventPool>>().release() };
    Ok(())
}
