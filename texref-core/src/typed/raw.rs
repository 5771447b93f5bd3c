//! References that other code made, and bindings that outlive their borrows.

use std::sync::Arc;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{CUsurfref, CUtexref};

use super::view::surface_ref::{SurfaceBinding, SurfaceRef};
use super::view::texture_ref::{InModule, TextureBinding, TextureRef};
use crate::error::Result;
use crate::sys::reference::{Keeper, Reference};

impl TextureRef {
    /// Takes ownership of a reference in a module that other code loaded.
    ///
    /// # Safety
    ///
    /// `handle` is from a module of `context` that stays loaded until the result is dropped, and no other code
    /// sets it meanwhile.
    pub unsafe fn from_raw(context: &Arc<CudaContext>, handle: CUtexref) -> Result<Self> {
        // SAFETY: the caller promises the same.
        unsafe { own("texture", context, handle) }.map(Self::new)
    }
}

impl SurfaceRef {
    /// Takes ownership of a reference in a module that other code loaded.
    ///
    /// # Safety
    ///
    /// As for [`TextureRef::from_raw`].
    pub unsafe fn from_raw(context: &Arc<CudaContext>, handle: CUsurfref) -> Result<Self> {
        // SAFETY: the caller promises the same.
        unsafe { own("surface", context, handle) }.map(Self::new)
    }
}

/// # Safety
///
/// The handle is of that context, and outlives the result.
unsafe fn own<H>(kind: &'static str, context: &Arc<CudaContext>, handle: *mut H) -> Result<Reference<H>> {
    let keeper = Keeper::Context(context.clone());
    // SAFETY: the caller vouches for the handle.
    unsafe { Reference::own(kind, &format!("{handle:p}"), handle, context.cu_ctx(), keeper) }
}

impl<H> TextureBinding<'_, InModule, H> {
    /// Leaves the reference bound and ends the borrows, for a program that binds once.
    ///
    /// # Safety
    ///
    /// The storage outlives every launch that reads the reference. texref no longer sees those launches, so the
    /// caller orders them against writes on other streams, and against the storage's drop. One level of a layered
    /// or cube chain is read through a copy, so it is bound again after each write.
    pub unsafe fn detach(self) {}
}

impl SurfaceBinding<'_> {
    /// Leaves the reference bound and ends the borrows, for a program that binds once.
    ///
    /// # Safety
    ///
    /// As for [`TextureBinding::detach`], against reads too. No launch also reads the array through a texture.
    /// One level of a layered or cube chain is bound again before any write that a texture over it is to see.
    pub unsafe fn detach(self) {}
}
