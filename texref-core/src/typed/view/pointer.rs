//! Pitched memory as a kernel's pointer.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;

use super::ViewStream;
use super::attach::Attachment;
use crate::driver::stream::Stream;
use crate::state::uses::Access;
use crate::{CudaPitched, DeviceHandle, Result, Storage};

/// The address of a [`CudaPitched`] as a kernel argument, which borrows it for one stream. Pass its
/// [`pitch`](Self::pitch) beside it, and launch it as a [`TextureObject`](super::TextureObject) is.
///
/// It fits a `&[T]` parameter of `kernels!`, and if it `WRITES`, a `&mut [T]`. In cudarc's launch it also fits a
/// `texref::Pitched`, which needs no pitch beside it.
#[must_use = "a view does nothing until it is passed to a launch"]
#[derive(Debug)]
pub struct PitchedPointer<'a, T, const WRITES: bool = false> {
    pub(crate) device: DeviceHandle,
    pitch: usize,
    stream: ViewStream<'a>,
    texel: PhantomData<fn() -> T>,
}

impl<'a, T, const WRITES: bool> PitchedPointer<'a, T, WRITES> {
    pub(crate) fn new(stream: &'a Arc<CudaStream>, image: &'a CudaPitched<T>) -> Result<Self> {
        let access = if WRITES { Access::Write } else { Access::Read };
        Attachment::owned(Stream::new(stream)?, image.source(), access)?.claim.for_view();
        Ok(Self {
            device: image.device(),
            pitch: image.pitch(),
            stream: ViewStream::new(stream),
            texel: PhantomData,
        })
    }

    /// The bytes from one row to the next.
    pub fn pitch(&self) -> usize {
        self.pitch
    }

    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }
}
