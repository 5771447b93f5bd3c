//! What a view holds besides its borrow.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;

use crate::sealed::Sealed;
use crate::sync::slice_use::SliceUse;

/// A view's stream. It is not `Send`, because the per-thread stream is another stream on another thread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewStream<'a> {
    pub stream: &'a Arc<CudaStream>,
    not_send: PhantomData<*const ()>,
}

impl<'a> ViewStream<'a> {
    pub fn new(stream: &'a Arc<CudaStream>) -> Self {
        Self { stream, not_send: PhantomData }
    }
}

/// What a view holds besides its borrow: [`NoGuard`] or [`SliceGuard`].
pub trait ViewGuard<'a>: Sealed {
    #[doc(hidden)]
    fn new(slice: Option<SliceUse<'a>>) -> Self;
}

/// A view of texref's own storage holds nothing, so its borrow ends at its last use.
#[derive(Debug)]
pub struct NoGuard;

impl Sealed for NoGuard {}
impl<'a> ViewGuard<'a> for NoGuard {
    #[inline]
    fn new(_: Option<SliceUse<'a>>) -> Self {
        Self
    }
}

/// A view of a cudarc slice borrows it until the view is dropped, which orders the slice's later uses and its
/// release after the view's launches.
pub struct SliceGuard<'a>(#[allow(dead_code, reason = "held only to be dropped")] Option<SliceUse<'a>>);

impl Sealed for SliceGuard<'_> {}
impl<'a> ViewGuard<'a> for SliceGuard<'a> {
    fn new(slice: Option<SliceUse<'a>>) -> Self {
        Self(slice)
    }
}
