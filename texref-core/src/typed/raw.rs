//! Handles that other code made, and bindings that outlive their borrows.

use std::sync::Arc;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{CUarray, CUmipmappedArray, CUsurfref, CUtexref};
use texref_types::ArrayShape;
use texref_types::rules::{StoredAs, UsageFor};

use super::storage::array::CudaArray;
use super::storage::dynamic::NotConverted;
use super::storage::mipmapped::CudaMipmappedArray;
use super::view::surface_ref::{SurfaceBinding, SurfaceRef};
use super::view::texture_ref::{InModule, TextureBinding, TextureRef};
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::sync::context::Context;
use crate::sys::reference::{Keeper, Reference};

impl<T, S, U> CudaArray<T, S, U> {
    /// Uses an array that other code made, such as a mapped graphics resource. It is not destroyed on drop.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignArray`](crate::Error::ForeignArray) if its texel type, shape or usage is not `T`, `S` and `U`, and
    /// [`Error::SparseArray`](crate::Error::SparseArray).
    ///
    /// # Safety
    ///
    /// `array` belongs to `context`, and stays alive until the result is dropped. Its texels are initialized, and
    /// other work on it is ordered against texref's by the caller. A texture over a level of a layered or cube
    /// chain reads a copy, so its view is made anew after each write by other code.
    pub unsafe fn from_raw(context: &Arc<CudaContext>, array: CUarray) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        unsafe { Allocation::foreign(Context::of(context)?, array, T::STORED, S::KIND, U::FLAGS) }
            .map(Self::new)
    }

    /// Like [`from_raw`](Self::from_raw), with an `owner` that is dropped after the array's last use.
    ///
    /// # Safety
    ///
    /// As for `from_raw`, but the array stays alive until `owner` is dropped.
    pub unsafe fn from_raw_with_owner<O: Send + 'static>(
        context: &Arc<CudaContext>,
        array: CUarray,
        owner: O,
    ) -> Result<Self, NotConverted<O>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        let wrap = |context| unsafe { Allocation::foreign(context, array, T::STORED, S::KIND, U::FLAGS) };
        with_owner(Context::of(context).and_then(wrap), owner).map(Self::new)
    }
}

impl<T, S, U> CudaMipmappedArray<T, S, U> {
    /// Uses a mip chain that other code made, with an `owner` that is dropped after the chain's last use.
    ///
    /// # Safety
    ///
    /// As for [`CudaArray::from_raw_with_owner`].
    pub unsafe fn from_raw<O: Send + 'static>(
        context: &Arc<CudaContext>,
        chain: CUmipmappedArray,
        owner: O,
    ) -> Result<Self, NotConverted<O>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        let wrap =
            |context| unsafe { Allocation::foreign_chain(context, chain, T::STORED, S::KIND, U::FLAGS) };
        with_owner(Context::of(context).and_then(wrap), owner).map(Self::new)
    }
}

fn with_owner<O: Send + 'static>(
    memory: Result<Allocation>,
    owner: O,
) -> Result<Allocation, NotConverted<O>> {
    match memory {
        Ok(memory) => Ok(memory.owned_by(owner)),
        Err(error) => Err(NotConverted { error, storage: owner }),
    }
}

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
