//! The driver shell: the only module with `unsafe`. It issues calls that the rest of the crate has checked.
//!
//! Raw handles inside a [`Resource`](crate::Resource) or a [`Place`](transfer::Place) come from storage that
//! the caller has borrowed and claimed, and are valid while that claim lasts.

pub(crate) mod allocation;
pub(crate) mod arguments;
pub(crate) mod builtin;
pub(crate) mod claim;
pub(crate) mod context;
mod convert;
pub(crate) mod deferred;
pub(crate) mod event;
pub(crate) mod host_memory;
mod kept;
pub(crate) mod kernel;
pub(crate) mod loan;
pub(crate) mod nvrtc;
pub(crate) mod object;
mod per_thread;
pub(crate) mod pinned;
mod raw;
pub(crate) mod reference;
mod retained;
mod sampler;
pub(crate) mod slice;
pub(crate) mod staging;
pub(crate) mod stream;
pub(crate) mod transfer;
pub(crate) mod untracked;

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cudarc::driver::sys::{self, CUresult, CUstreamCaptureMode};
pub use texref_types::DeviceHandle;

use crate::{Error, Result};

/// Calls a driver function, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::named(stringify!($function), ::cudarc::driver::sys::$function($($argument),*))
    };
}
use call;

#[inline]
fn named(function: &'static str, code: CUresult) -> Result<()> {
    match code {
        CUresult::CUDA_SUCCESS => Ok(()),
        _ => Err(Error::driver(function.split_once("_v").map_or(function, |(name, _)| name), code)),
    }
}

/// Turns one failure code into `None`.
#[inline]
fn none_on<T>(expected: CUresult, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Driver { code, .. }) if code == expected => Ok(None),
        result => result.map(Some),
    }
}

/// Says how much an allocation asked for, if it ran out of memory.
fn allocating(bytes: usize, result: Result<()>) -> Result<()> {
    result.map_err(|error| match error {
        Error::Driver { call, code: CUresult::CUDA_ERROR_OUT_OF_MEMORY } => {
            Error::OutOfMemory { call, bytes }
        }
        error => error,
    })
}

/// Locks, whether or not a thread panicked under the lock: no state here is left half-changed.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While it lives, this thread may allocate, free and wait without breaking a graph capture on another stream.
struct OutsideCapture(CUstreamCaptureMode);

impl OutsideCapture {
    fn enter() -> Self {
        let mut guard = Self(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED);
        guard.exchange();
        guard
    }

    fn exchange(&mut self) {
        // SAFETY: the call swaps a thread-local mode with the one behind a valid pointer. It needs no context.
        unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut self.0) };
    }
}

impl Drop for OutsideCapture {
    fn drop(&mut self) {
        self.exchange();
    }
}

/// Holds a module of cudarc's, or a function of one. Unloading it in cudarc's own way would break a capture.
pub(crate) struct Loaded<T>(Option<T>);

impl<T> Loaded<T> {
    pub fn new(code: T) -> Self {
        Self(Some(code))
    }
}

impl<T> Deref for Loaded<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("taken only when dropped")
    }
}

impl<T> Drop for Loaded<T> {
    fn drop(&mut self) {
        let _outside = OutsideCapture::enter();
        self.0 = None;
    }
}
