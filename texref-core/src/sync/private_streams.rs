//! texref's own streams in each context, on which no program can queue work or begin a capture.

use std::ptr;
use std::sync::{Arc, Mutex};

use cudarc::driver::{CudaContext, CudaStream};

use super::context::Context;
use crate::error::Result;
use crate::sys::lock::lock;
use crate::sys::stream;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Work that a stream of another context asks for.
    Crossing,
    /// Work that a caller waits for, and that must not wait for the program's.
    Trials,
}

/// For each purpose.
#[derive(Default)]
struct Handles(Mutex<[Option<usize>; 2]>);

#[cold]
pub(crate) fn private_stream(context: &Arc<CudaContext>, purpose: Purpose) -> Result<Arc<CudaStream>> {
    let context = Context::of(context)?;
    let kept = &mut lock(&context.local::<Handles>().0)[purpose as usize];
    // cudarc's `new_stream` may wait for the whole context, and changes how it orders the program's slices.
    let create = || stream::create(&context.cuda, matches!(purpose, Purpose::Trials));
    let handle = kept.map_or_else(|| create().map(|new| new.expose_provenance()), Ok)?;
    *kept = Some(handle);
    // SAFETY: the stream is of this context, and ends only with it.
    Ok(unsafe { context.cuda.wrap_borrowed_stream(ptr::with_exposed_provenance_mut(handle)) })
}
