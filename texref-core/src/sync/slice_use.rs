//! A use of cudarc's memory on a stream.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUdeviceptr;

use super::context::Context;
use super::object::Object;
use super::slice::{DeviceRange, Settled};
use super::stream::{Kind, Stream};
use crate::{Resource, Result, SamplerState};

/// A use of one of cudarc's slices. It takes part in cudarc's own ordering. That may be switched off, and the slice is
/// freed on its own stream, so the use also joins that stream before and after.
pub struct Loan<'a> {
    memory: Settled,
    home: &'a Arc<CudaStream>,
    stream: Stream<'a>,
    object: Option<Box<(Context, Object)>>,
}

impl<'a> Loan<'a> {
    #[inline]
    pub(crate) fn new<'memory: 'a>(stream: Stream<'a>, range: DeviceRange<'memory>) -> Result<Self> {
        with_home(stream, range.memory().home(), |home| stream.join(home))?;
        let (memory, home) = range.settle(stream.cuda());
        // cudarc skips its waits while it holds an earlier error.
        stream.context().check_err()?;
        Ok(Self { memory, home, stream, object: None })
    }

    #[inline]
    pub(crate) fn address(&self) -> CUdeviceptr {
        self.memory.address
    }

    /// Makes an object that lives until the work queued under this loan is done.
    pub(crate) fn object(&mut self, resource: Resource, sampler: Option<&SamplerState>) -> Result<u64> {
        let context = Context::of(self.stream.context())?;
        let object = Object::new(&context.cuda, resource, sampler)?;
        Ok(self.object.insert(Box::new((context, object))).1.handle())
    }

    fn precede_later_uses(&self, stream: Stream<'_>) -> Result<()> {
        with_home(stream, self.home, |home| home.join(stream))?;
        self.memory.publish(stream, self.home.context())
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(kept) = self.object.take() {
            let (context, object) = *kept;
            context.drop_after(vec![self.stream.pending()], object);
        }
        if let Ok(stream) = Stream::new(self.stream.cuda())
            && self.precede_later_uses(stream).is_err()
        {
            let _ = stream.synchronize();
        }
    }
}

/// Runs `join` on a slice's own stream, unless that is `stream`. A per-thread stream could be any thread's, so the
/// legacy stream, which is ordered with them all, stands for it.
#[inline]
fn with_home(
    stream: Stream<'_>,
    home: &Arc<CudaStream>,
    join: impl FnOnce(Stream<'_>) -> Result<()>,
) -> Result<()> {
    match Stream::unchecked(home).kind() {
        Kind::PerThread => join(Stream::new(&home.context().default_stream())?),
        _ if stream.is_same(home) => Ok(()),
        _ => join(Stream::new(home)?),
    }
}
