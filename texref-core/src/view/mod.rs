//! Views: objects and bindings, which borrow storage for one stream.

pub(crate) mod attach;
mod object;
mod pointer;
pub(crate) mod stand_in;
mod surface_ref;
mod texture_ref;

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;

pub use self::object::{SurfaceObject, TextureObject};
pub use self::pointer::PitchedPointer;
pub use self::surface_ref::{SurfaceBinding, SurfaceRef};
pub use self::texture_ref::{BorderValue, Created, Destroyable, InModule, TextureBinding, TextureRef};
use crate::Sealed;
use crate::driver::loan::Loan;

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

/// What a view holds besides its borrow: [`Kept`] or [`OnLoan`].
pub trait Hold<'a>: Sealed {
    #[doc(hidden)]
    fn new(loan: Option<Loan<'a>>) -> Self;
}

/// A view of texref's own storage holds nothing, so its borrow ends at its last use.
#[derive(Debug)]
pub struct Kept;

impl Sealed for Kept {}
impl<'a> Hold<'a> for Kept {
    #[inline]
    fn new(_: Option<Loan<'a>>) -> Self {
        Self
    }
}

/// A view of a cudarc slice borrows it until the view is dropped, which orders the slice's later uses and its
/// release after the view's launches.
pub struct OnLoan<'a>(#[allow(dead_code, reason = "held only to be dropped")] Option<Loan<'a>>);

impl Sealed for OnLoan<'_> {}
impl<'a> Hold<'a> for OnLoan<'a> {
    fn new(loan: Option<Loan<'a>>) -> Self {
        Self(loan)
    }
}
