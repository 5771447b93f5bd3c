//! Pitched memory as a kernel's pointer.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::DeviceHandle;

use crate::error::Result;
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::view::attach::Attachment;
use crate::view::guard::ViewStream;
use crate::view::storage::ErasedStorage;

/// The address of a [`CudaPitched`](crate::CudaPitched) as a kernel argument, which borrows it for one stream. Pass its
/// [`pitch`](Self::pitch) beside it, and launch it as a [`TextureObject`](crate::TextureObject) is.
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
    pub(crate) fn new(
        stream: &'a Arc<CudaStream>,
        image: ErasedStorage<'a>,
        device: DeviceHandle,
        pitch: usize,
    ) -> Result<Self> {
        let access = if WRITES { Access::Write } else { Access::Read };
        Attachment::owned(Stream::new(stream)?, image, access)?.memory_use.for_view();
        Ok(Self { device, pitch, stream: ViewStream::new(stream), texel: PhantomData })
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
