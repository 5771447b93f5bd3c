//! Limits and frees what texref keeps for later calls.

use std::sync::Arc;

use cudarc::driver::CudaContext;

use crate::copy::staging;
use crate::error::Result;
use crate::memory::pool;
use crate::sync::context::Context;
use crate::sync::{deferred, releases, slice_objects};
use crate::sys::event::EventPool;

/// Sets how many bytes of dropped storage texref may keep in `context`. The default is 1/32 of the device's memory.
///
/// The driver frees memory only when the device is idle, and stalls every thread until then. So a drop leaves the
/// memory in a pool, for the next storage of that type and extent. A drop that finds the pool full, with that many
/// bytes or 1,024 allocations, frees its older
/// half, and one that is larger than the limit frees its own memory. Both wait, as does this call if it frees any.
///
/// texref empties the pool before it reports [`Error::OutOfMemory`](crate::Error::OutOfMemory). If another library
/// runs out, call [`release_caches`].
pub fn set_pool_limit(context: &Arc<CudaContext>, bytes: usize) -> Result<()> {
    Context::of(context).map(|context| pool::set_limit(&context, bytes))
}

/// Frees what texref keeps in `context` and is not using: the memory of dropped storage, objects over slices, the
/// pinned memory and threads of large copies, and idle events. It may wait for the device. Later calls make what they
/// need again. It also waits until the owners of dropped foreign storage have been dropped.
///
/// The driver frees the memory with the context anyway, but leak checkers report that.
pub fn release_caches(context: &Arc<CudaContext>) -> Result<()> {
    let context = Context::of(context)?;
    releases::finish(&context);
    deferred::drop_all_due();
    slice_objects::release(&context);
    pool::empty(&context);
    context.enter()?;
    staging::pool::release(&context);
    // SAFETY: the context is alive.
    unsafe { context.local::<Arc<EventPool>>().release() };
    Ok(())
}
