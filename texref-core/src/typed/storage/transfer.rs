//! Copies that return at once, and own their host memory until they are done.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::{CudaContext, CudaStream};

use crate::copy::in_flight::{InFlight, PinnedBytes};
use crate::copy::run;
use crate::error::Result;
use crate::memory::area::Area;
use crate::plan::direction::Direction;
use crate::plan::extent;
use crate::sealed::Sealed;

/// Texels in page-locked host memory, which the GPU copies at the full speed of its bus. It dereferences to a slice.
///
/// Any copy takes it as it takes a `Vec`. [`copy_from_async`](crate::Texels::copy_from_async) and
/// [`copy_to_async`](crate::Texels::copy_to_async) take it by value, and return without waiting.
///
/// Pinning is far slower than copying, and freeing waits for the device, so make a few buffers and reuse them.
pub struct PinnedBuffer<T> {
    bytes: PinnedBytes,
    texel: PhantomData<T>,
}

impl<T: Pod> PinnedBuffer<T> {
    /// Pins `length` texels of zeros. The buffer serves streams of any context.
    #[doc(alias = "cuMemHostAlloc", alias = "cudaMallocHost")]
    pub fn zeros(context: &Arc<CudaContext>, length: usize) -> Result<Self> {
        let bytes = extent::packed_bytes([length, 1, 1], size_of::<T>())?;
        Ok(Self { bytes: PinnedBytes::zeros(context, bytes)?, texel: PhantomData })
    }

    /// Pins a copy of `texels`.
    pub fn from_slice(context: &Arc<CudaContext>, texels: &[T]) -> Result<Self> {
        let mut buffer = Self::zeros(context, texels.len())?;
        buffer.bytes.bytes_mut().copy_from_slice(bytemuck::cast_slice(texels));
        Ok(buffer)
    }
}

impl<T> Sealed for PinnedBuffer<T> {}

impl<T: Pod> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(self.bytes.bytes())
    }
}

impl<T: Pod> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.bytes.bytes_mut())
    }
}

impl<T: Pod> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PinnedBuffer").field("len", &self.len()).finish()
    }
}

/// A queued copy, which owns its [`PinnedBuffer`] until [`wait`](Self::wait) returns it. Dropping it waits too.
///
/// It borrows no storage: later uses of that are ordered after the copy, on whatever stream. A buffer converts into
/// a transfer that is already done, to start a ring of them:
///
/// ```no_run
/// # use texref_core::*;
/// # let ctx = context(0)?;
/// # let uploads = ctx.new_stream()?;
/// # let decode_into = |_: &mut [u8]| ();
/// let mut ring = std::collections::VecDeque::new();
/// for _ in 0..2 {
///     let image = CudaArray::<u8, D2>::zeros(&uploads, [1920, 1080])?;
///     ring.push_back((image, Transfer::from(PinnedBuffer::zeros(&ctx, 1920 * 1080)?)));
/// }
/// for _frame in 0..100 {
///     let (mut image, earlier) = ring.pop_front().unwrap();
///     let mut buffer = earlier.wait()?;
///     decode_into(&mut buffer);
///     let upload = image.copy_from_async(&uploads, buffer)?;
///     // A kernel that reads `image` on another stream waits for this upload, and overlaps the next.
///     ring.push_back((image, upload));
/// }
/// # Ok::<(), Error>(())
/// ```
#[must_use = "dropping a transfer waits for it and frees its buffer; keep it, and call `wait` later"]
pub struct Transfer<T> {
    copy: InFlight,
    texel: PhantomData<T>,
}

impl<T> Transfer<T> {
    /// The area is exclusively borrowed, if it is written.
    pub(crate) fn start(
        stream: &Arc<CudaStream>,
        direction: Direction,
        PinnedBuffer { bytes, texel }: PinnedBuffer<T>,
        area: Area<'_>,
    ) -> Result<Self> {
        Ok(Self { copy: run::start(stream, direction, bytes, area)?, texel })
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        self.copy.is_done()
    }

    /// Blocks until the copy is done, and returns its buffer.
    pub fn wait(self) -> Result<PinnedBuffer<T>> {
        Ok(PinnedBuffer { bytes: self.copy.wait()?, texel: PhantomData })
    }
}

impl<T> From<PinnedBuffer<T>> for Transfer<T> {
    fn from(PinnedBuffer { bytes, texel }: PinnedBuffer<T>) -> Self {
        Self { copy: InFlight::idle(bytes), texel }
    }
}

impl<T> fmt::Debug for Transfer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transfer").field("is_done", &self.is_done()).finish()
    }
}
