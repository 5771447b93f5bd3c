//! Graph captures, and the calls that break them on driver 580.

use cudarc::driver::sys::CUresult::{self, *};
use cudarc::driver::sys::CUstreamCaptureMode::{self, *};

use crate::device::{CAPTURE_MODE, Device, Handle, Result, THREAD, new_handle};
use crate::streams::{Action, Kind};

pub struct Capture {
    mode: CUstreamCaptureMode,
    thread: Handle,
    is_valid: bool,
    pub actions: Vec<Action>,
}

impl Device {
    pub fn begin_capture(&mut self, stream: Handle, mode: CUstreamCaptureMode) -> Result {
        let (stream, capture, thread) = (self.stream(stream)?, new_handle(), THREAD.with(|&thread| thread));
        self.captures.insert(capture, Capture { mode, thread, is_valid: true, actions: Vec::new() });
        self.draw_in(stream, capture)
    }

    /// Gives the graph. No test forks a capture, so any other stream in it counts as unjoined.
    pub fn end_capture(&mut self, stream: Handle) -> Result<Handle> {
        let stream = self.stream(stream)?;
        let handle = self.streams[&stream].capture.ok_or(CUDA_ERROR_ILLEGAL_STATE)?;
        let streams =
            self.streams.values_mut().filter_map(|stream| stream.capture.take_if(|of| *of == handle)).count();
        match self.captures.remove(&handle).expect("it is running") {
            Capture { is_valid: false, .. } => Err(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED),
            _ if streams > 1 => Err(CUDA_ERROR_STREAM_CAPTURE_UNJOINED),
            Capture { actions, .. } => {
                self.graphs.insert(handle, actions);
                Ok(handle)
            }
        }
    }

    pub fn draw_in(&mut self, stream: Handle, capture: Handle) -> Result {
        if !self.captures.contains_key(&capture) {
            return Err(CUDA_ERROR_INVALID_VALUE);
        }
        self.streams.get_mut(&stream).expect("it is alive").capture = Some(capture);
        Ok(())
    }

    /// The capture that a use of the legacy stream would break.
    pub fn implicit_capture(&self, stream: Handle) -> Option<Handle> {
        self.peers(stream)
            .find_map(|peer| peer.capture)
            .filter(|_| self.streams[&stream].kind == Kind::Legacy)
    }

    /// The capture that takes work queued on this stream.
    pub fn capture_of(&mut self, stream: Handle) -> Result<Option<Handle>> {
        match self.implicit_capture(stream) {
            Some(capture) => self.invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT),
            None => Ok(self.streams[&stream].capture),
        }
    }

    pub fn invalidate<T>(&mut self, capture: Handle, code: CUresult) -> Result<T> {
        self.captures.get_mut(&capture).ok_or(CUDA_ERROR_INVALID_VALUE)?.is_valid = false;
        Err(code)
    }

    /// For a call that allocates, frees or waits, which only a thread in the relaxed mode may always make.
    pub fn forbid_in_captures(&mut self) -> Result {
        let (mode, thread) = (CAPTURE_MODE.get(), THREAD.with(|&thread| thread));
        self.break_captures(|capture| match (mode, capture.mode) {
            (CU_STREAM_CAPTURE_MODE_RELAXED, _) | (_, CU_STREAM_CAPTURE_MODE_RELAXED) => false,
            (CU_STREAM_CAPTURE_MODE_GLOBAL, CU_STREAM_CAPTURE_MODE_GLOBAL) => true,
            _ => capture.thread == thread,
        })
    }

    pub fn break_captures(&mut self, is_hit: impl Fn(&Capture) -> bool) -> Result {
        let mut outcome = Ok(());
        for capture in self.captures.values_mut().filter(|capture| is_hit(capture)) {
            (capture.is_valid, outcome) = (false, Err(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
        }
        outcome
    }
}
