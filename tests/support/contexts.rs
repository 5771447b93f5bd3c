//! The GPU, which tests take turns on.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use texref::prelude::*;

use crate::isolation::is_sanitized;

/// Keeps other tests off the GPU until this one's thread ends, because their calls would break its captures.
pub fn take_turn() {
    static GPU: Mutex<()> = Mutex::new(());
    thread_local! {
        static TURN: MutexGuard<'static, ()> = GPU.lock().unwrap_or_else(PoisonError::into_inner);
    }
    // The threads that a test starts have no name, and share its turn.
    if thread::current().name().is_some() {
        TURN.with(|_| ());
    }
}

/// Frees the pinned memory of large copies when a test's thread ends, so that a leak check finds only leaks.
struct Tidy(&'static Arc<CudaContext>);

impl Drop for Tidy {
    fn drop(&mut self) {
        let _ = texref::release_caches(self.0);
    }
}

/// A new stream on the first GPU.
pub fn gpu() -> Arc<CudaStream> {
    // Starting the driver's context anew for each test would take most of the run.
    static KEEP_ALIVE: OnceLock<Arc<CudaContext>> = OnceLock::new();
    thread_local! {
        static TIDY: Tidy = Tidy(KEEP_ALIVE.get_or_init(|| texref::context(0).unwrap()));
    }
    take_turn();
    TIDY.with(|_| ());
    texref::context(0).unwrap().new_stream().unwrap()
}

/// Another context on the first GPU.
pub fn second_context() -> Arc<CudaContext> {
    take_turn();
    let (device, mut context) = (texref::context(0).unwrap().cu_device(), std::ptr::null_mut());
    // SAFETY: the out-pointer and the device are valid, and null asks for the defaults.
    unsafe { texref::cudarc::driver::sys::cuCtxCreate_v4(&mut context, std::ptr::null_mut(), 0, device) }
        .result()
        .unwrap();
    // SAFETY: the context is alive, and cudarc now owns it.
    let context = unsafe { CudaContext::from_raw_context(0, device, context) }.unwrap();
    if is_sanitized() {
        // Tests let it end with its pool, which a leak check would report.
        texref::set_pool_limit(&context, 0).unwrap();
    }
    context
}
