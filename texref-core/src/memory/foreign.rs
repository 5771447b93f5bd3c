//! Arrays that other code made.

use cudarc::driver::sys::{self, CUDA_ARRAY3D_DESCRIPTOR, CUarray, CUmipmappedArray};
use texref_types::{Format, ShapeKind, UsageFlags};

use super::allocation::{Allocation, LevelCopy};
use super::pool::Reusable;
use crate::error::{Error, Result};
use crate::plan::extent::ArrayPlan;
use crate::sync::context::Context;
use crate::sys::backing::{self, Backing, Handles};
use crate::sys::convert;

impl Allocation {
    /// Uses `array` without owning it, if it has that format and shape, and at least that usage.
    ///
    /// # Safety
    ///
    /// It is of that context, and outlives the result or the [owner](Self::owned_by) that the result is given.
    pub unsafe fn foreign(
        context: Context,
        array: CUarray,
        format: Format,
        shape: ShapeKind,
        usage: UsageFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the array.
        let plan = unsafe { plan_of(&context, array, format, shape, usage) }?;
        // SAFETY: as above, and it was just compared with the plan.
        let is_plain = || unsafe { backing::is_outside_any_chain(&context.cuda, array, &plan) };
        let is_misread = LevelCopy::is_needed(shape, plan.size) && !is_plain()?;
        let mut allocation = Self::over_arrays(context, &plan, Handles::Array(array));
        allocation.level_copies = is_misread.then(LevelCopy::default).into_iter().collect();
        Ok(allocation)
    }

    /// Likewise for every level of a mip chain.
    ///
    /// # Safety
    ///
    /// As for [`foreign`](Self::foreign).
    pub unsafe fn foreign_chain(
        context: Context,
        chain: CUmipmappedArray,
        format: Format,
        shape: ShapeKind,
        usage: UsageFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the chain.
        let levels = unsafe { backing::levels_of(&context.cuda, chain) }?;
        // SAFETY: the chain keeps its levels alive.
        let plan = unsafe { plan_of(&context, levels[0], format, shape, usage) }?;
        Ok(Self::over_arrays(context, &plan, Handles::Chain(chain, levels)))
    }

    fn over_arrays(context: Context, plan: &ArrayPlan, handles: Handles) -> Self {
        let memory = Reusable::new(Backing::foreign(handles));
        let mut allocation = Self::new(context, plan.format, plan.shape, plan.size, memory);
        allocation.allows_surfaces = plan.usage.load_store;
        allocation
    }
}

/// # Safety
///
/// The array is alive, and of that context.
unsafe fn plan_of(
    context: &Context,
    array: CUarray,
    format: Format,
    shape: ShapeKind,
    usage: UsageFlags,
) -> Result<ArrayPlan> {
    // SAFETY: the caller vouches for the array.
    let found = unsafe { backing::describe(&context.cuda, array) }?;
    let size = [found.Width, found.Height, found.Depth].map(|length| length.max(1));
    let plan = ArrayPlan { format, shape, size, usage, levels: None };
    check(&found, &plan).map(|()| plan)
}

fn check(found: &CUDA_ARRAY3D_DESCRIPTOR, plan: &ArrayPlan) -> Result<()> {
    let expected = &backing::array_descriptor(plan)?;
    let format = convert::format_from_driver("cuArray3DGetDescriptor", found.Format, found.NumChannels)?;
    let differs = |property, found, expected| Err(Error::ForeignArray { property, found, expected });
    let shape = |array: &CUDA_ARRAY3D_DESCRIPTOR| {
        (
            array.Height > 0,
            array.Depth > 0,
            array.Flags & (sys::CUDA_ARRAY3D_LAYERED | sys::CUDA_ARRAY3D_CUBEMAP),
        )
    };
    if found.Flags & sys::CUDA_ARRAY3D_SPARSE != 0 {
        Err(Error::SparseArray)
    } else if format != plan.format {
        differs("texel type", format.to_string(), plan.format.to_string())
    } else if shape(found) != shape(expected) {
        let size = [found.Width, found.Height, found.Depth];
        differs("shape", format!("{size:?} with flags {:#x}", found.Flags), format!("{:?}", plan.shape))
    } else if found.Flags & expected.Flags != expected.Flags {
        differs("usage", format!("flags {:#x}", found.Flags), format!("{:?}", plan.usage))
    } else {
        Ok(())
    }
}
