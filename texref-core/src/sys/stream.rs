//! The driver's calls on a stream of cudarc's. Unlike cudarc's own, they never return an old error instead.

use std::ptr;

use cudarc::driver::sys::{CUevent, CUresult, CUstream, CUstream_flags, CUstreamCaptureStatus};
use cudarc::driver::{CudaContext, CudaStream};

use super::call::{call, none_on, refuse_captured};
use super::capture::OutsideCapture;
use super::context;
use super::patience::poll_until;
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StreamKind {
    Legacy,
    PerThread,
    Created,
}

#[inline(always)]
pub(crate) fn kind(stream: &CudaStream) -> StreamKind {
    // `CU_STREAM_LEGACY` is 1, and `CU_STREAM_PER_THREAD` is 2.
    match stream.cu_stream().addr() {
        0 | 1 => StreamKind::Legacy,
        2 => StreamKind::PerThread,
        _ => StreamKind::Created,
    }
}

/// Makes a stream that is not ordered with the default ones, and that ends with its context. The kernels of an urgent
/// one start before other streams' have run all their blocks.
pub(crate) fn create(context: &CudaContext, is_urgent: bool) -> Result<CUstream> {
    context::enter(context)?;
    let (mut stream, flags) = (ptr::null_mut(), CUstream_flags::CU_STREAM_NON_BLOCKING as u32);
    // SAFETY: the out-pointer is valid, and the context is current. A priority is clamped to the device's range.
    unsafe { call!(cuStreamCreateWithPriority(&mut stream, flags, if is_urgent { -100 } else { 0 })) }?;
    Ok(stream)
}

/// Makes the stream's context current, which gives the default handles their meaning, and returns the handle.
#[inline]
pub(crate) fn enter(stream: &CudaStream) -> Result<CUstream> {
    context::enter(stream.context()).map(|()| stream.cu_stream())
}

/// Whether it is capturing a graph or, for the legacy stream, whether one that it is ordered with is.
#[inline(always)]
pub(crate) fn is_capturing(stream: &CudaStream) -> Result<bool> {
    // Only the default handles need a current context.
    let stream = if kind(stream) == StreamKind::Created { stream.cu_stream() } else { enter(stream)? };
    let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
    // SAFETY: the stream is alive and the out-pointer is valid. Asking never invalidates a capture.
    match unsafe { call!(cuStreamIsCapturing(stream, &mut status)) } {
        Err(Error::Capturing) => Ok(true),
        asked => asked.map(|()| status != CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE),
    }
}

/// # Safety
///
/// The event is alive. It may be of any context.
#[inline]
pub(crate) unsafe fn wait(stream: &CudaStream, event: CUevent) -> Result<()> {
    let stream = enter(stream)?;
    // SAFETY: both are alive.
    refuse_captured(unsafe { call!(cuStreamWaitEvent(stream, event, 0)) })
}

/// # Safety
///
/// The event is alive. The driver refuses one of another context.
#[inline]
pub(crate) unsafe fn record(stream: &CudaStream, event: CUevent) -> Result<()> {
    let stream = enter(stream)?;
    // SAFETY: both are alive.
    unsafe { call!(cuEventRecord(event, stream)) }
}

/// Like [`synchronize`], for a wait that may be long and need not end within a microsecond.
pub(crate) fn synchronize_patiently(stream: &CudaStream, _: &OutsideCapture) -> Result<()> {
    let stream = enter(stream)?;
    // SAFETY: the stream is alive.
    let query = || unsafe { call!(cuStreamQuery(stream)) };
    poll_until(|| Ok(none_on(CUresult::CUDA_ERROR_NOT_READY, query())?.is_some()))
}

/// Blocks this thread until the stream is idle.
#[inline]
pub(crate) fn synchronize(stream: &CudaStream, _: &OutsideCapture) -> Result<()> {
    let stream = enter(stream)?;
    // SAFETY: the stream is alive.
    unsafe { call!(cuStreamSynchronize(stream)) }
}
