//! The public functions whose soundness rests on the caller.

use std::sync::Arc;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{self, CUarray, CUsurfref, CUtexref};

use super::allocation::{Allocation, Memory, array_descriptor};
use super::context::Context;
use super::reference::{Keeper, Reference};
use super::{call, convert, object};
use crate::check::extent::ArrayPlan;
use crate::rules::{StoredAs, UsageFor};
use crate::storage::CudaArray;
use crate::view::stand_in::StandIn;
use crate::view::{InModule, SurfaceBinding, SurfaceRef, TextureBinding, TextureRef};
use crate::vocabulary::ArrayShape;
use crate::{Error, Result};

impl<T, S, U> CudaArray<T, S, U> {
    /// Uses an array that other code made, such as a mapped graphics resource. It is not destroyed on drop.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignArray`] if its texel type, shape or usage is not `T`, `S` and `U`, and [`Error::SparseArray`].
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
        let context = Context::of(context)?;
        context.enter()?;
        let plan =
            ArrayPlan { format: T::STORED, shape: S::KIND, size: [1; 3], usage: U::FLAGS, levels: None };
        let expected = array_descriptor(&plan);
        let mut found = expected;
        // SAFETY: the caller vouches for the array, and the out-pointer is valid.
        unsafe { call!(cuArray3DGetDescriptor_v2(&mut found, array)) }?;

        let differs = |property, found, expected| Err(Error::ForeignArray { property, found, expected });
        let format = convert::format_from_driver("cuArray3DGetDescriptor", found.Format, found.NumChannels)?;
        let shape_flags = sys::CUDA_ARRAY3D_LAYERED | sys::CUDA_ARRAY3D_CUBEMAP;
        let shape = |array: sys::CUDA_ARRAY3D_DESCRIPTOR| {
            (array.Height > 0, array.Depth > 0, array.Flags & shape_flags)
        };
        let size = [found.Width, found.Height, found.Depth];
        if found.Flags & sys::CUDA_ARRAY3D_SPARSE != 0 {
            Err(Error::SparseArray)
        } else if format != T::STORED {
            differs("texel type", format.to_string(), T::STORED.to_string())
        } else if shape(found) != shape(expected) {
            differs("shape", format!("{size:?} with flags {:#x}", found.Flags), format!("{:?}", S::KIND))
        } else if found.Flags & expected.Flags != expected.Flags {
            differs("usage", format!("flags {:#x}", found.Flags), format!("{:?}", U::FLAGS))
        } else {
            let (driver_size, size) = (size, size.map(|length| length.max(1)));
            let mut allocation =
                Allocation::new(context.clone(), format, S::KIND, size, Memory::Foreign(array));
            if StandIn::is_needed(S::KIND, size)
                && !object::is_outside_any_chain(&context.cuda, array, driver_size)?
            {
                allocation.stand_ins = Box::new([StandIn::default()]);
            }
            Ok(Self::new(allocation.with_surfaces(U::FLAGS.load_store)))
        }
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
        own("texture", context, handle).map(Self::new)
    }
}

impl SurfaceRef {
    /// Takes ownership of a reference in a module that other code loaded.
    ///
    /// # Safety
    ///
    /// As for [`TextureRef::from_raw`].
    pub unsafe fn from_raw(context: &Arc<CudaContext>, handle: CUsurfref) -> Result<Self> {
        own("surface", context, handle).map(Self::new)
    }
}

fn own<H>(kind: &'static str, context: &Arc<CudaContext>, handle: *mut H) -> Result<Reference<H>> {
    Reference::own(kind, &format!("{handle:p}"), handle, context.cu_ctx(), Keeper::Context(context.clone()))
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
