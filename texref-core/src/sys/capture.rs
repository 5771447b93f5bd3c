//! Keeps this thread's calls from breaking a graph capture on another stream.

use std::ops::Deref;

use cudarc::driver::sys::{self, CUstreamCaptureMode};

/// While it lives, this thread may allocate, free and wait without breaking a graph capture on another stream.
pub(crate) struct OutsideCapture(CUstreamCaptureMode);

impl OutsideCapture {
    pub fn enter() -> Self {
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
pub(crate) struct LoadedCode<T>(Option<T>);

impl<T> LoadedCode<T> {
    pub fn new(code: T) -> Self {
        Self(Some(code))
    }
}

impl<T> Deref for LoadedCode<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("taken only when dropped")
    }
}

impl<T> Drop for LoadedCode<T> {
    fn drop(&mut self) {
        let _outside = OutsideCapture::enter();
        self.0 = None;
    }
}
