//! Memory that other code made.

use cudarc::driver::sys::{self, CUarray, CUdeviceptr, CUmipmappedArray};
use texref_types::{Descriptor, Format, ReadMode, ShapeKind, Stored, UsageFlags};

use super::allocation::{Allocation, LevelCopy, Owner};
use super::part::Objects;
use super::pool::Reusable;
use crate::error::foreign::ForeignError;
use crate::error::{Error, Result};
use crate::plan::dyn_format;
use crate::plan::extent::ArrayPlan;
use crate::plan::foreign::{self, Rows};
use crate::plan::linear::{self, Offset};
use crate::plan::sampler_state::SamplerState;
use crate::sync::context::Context;
use crate::sys::backing::{self, Backing, Description, Handles};
use crate::sys::lock::lock;
use crate::sys::pointer;

/// The format that a foreign array is to have.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Exactly(Format),
    /// Any that a `Dyn` of this value reads.
    ReadAs(Format),
}

impl Wanted {
    pub fn of<T: Stored>() -> Self {
        if T::IS_DYN { Self::ReadAs(T::STORED) } else { Self::Exactly(T::STORED) }
    }
}

impl From<Format> for Wanted {
    fn from(format: Format) -> Self {
        Self::Exactly(format)
    }
}

/// An owner of which texref knows nothing but its drop.
struct AnyValue<T>(#[allow(dead_code, reason = "held only to be dropped")] T);

impl<T: Send + 'static> Owner for AnyValue<T> {
    fn release(self: Box<Self>, memory: &Allocation, objects: Objects) {
        memory.context.release_after(memory.pending(), (objects, self));
    }
}

impl Allocation {
    /// Gives foreign memory an owner, which is dropped after its last use. Without one, the drop waits for that use.
    pub fn owned_by(self, owner: impl Send + 'static) -> Self {
        *lock(&self.owner) = Some(Box::new(AnyValue(owner)));
        self
    }

    /// Uses `array` without owning it, if it has that format and shape, and at least that usage.
    ///
    /// # Safety
    ///
    /// It is of that context, and outlives the result or the [owner](Self::owned_by) that the result is given.
    pub unsafe fn foreign(
        context: Context,
        array: CUarray,
        format: impl Into<Wanted>,
        shape: ShapeKind,
        usage: UsageFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the array.
        let found = unsafe { backing::describe(&context.cuda, array) }?;
        let (mut allocation, plan) =
            Self::over_arrays(context, Handles::Array(array), &found, format.into(), shape, usage)?;
        // SAFETY: as above, and it was just compared with the plan.
        let is_plain = || unsafe { backing::is_outside_any_chain(&allocation.context.cuda, array, &plan) };
        let is_misread = LevelCopy::is_needed(shape, plan.size) && !is_plain()?;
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
        format: impl Into<Wanted>,
        shape: ShapeKind,
        usage: UsageFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the chain.
        let levels = unsafe { backing::levels_of(&context.cuda, chain) }?;
        // SAFETY: the chain keeps its levels alive.
        let found = unsafe { backing::describe(&context.cuda, levels[0]) }?;
        Ok(Self::over_arrays(context, Handles::Chain(chain, levels), &found, format.into(), shape, usage)?.0)
    }

    /// Uses rows at an address without owning them, if the driver agrees that they are there.
    ///
    /// # Safety
    ///
    /// As for [`foreign`](Self::foreign).
    pub unsafe fn foreign_rows(context: Context, address: CUdeviceptr, rows: Rows) -> Result<Self> {
        foreign::inside(
            pointer::range_of(&context.cuda, address)?,
            address,
            rows.span,
            context.cuda.ordinal(),
        )?;
        // SAFETY: the caller promises the same.
        unsafe { Self::over_rows(context, address, rows) }
    }

    /// # Safety
    ///
    /// As for [`foreign`](Self::foreign).
    pub(super) unsafe fn over_rows(context: Context, address: CUdeviceptr, rows: Rows) -> Result<Self> {
        rows.check(address, context.limits())?;
        let memory = Reusable::new(Backing::foreign(Handles::Rows { address, pitch: rows.pitch }));
        let mut allocation = Self::new(context, rows.format, rows.shape, rows.size, memory);
        allocation.may_refuse_textures =
            allocation.admit_foreign(ReadMode::Element, Offset::Ignored).is_err();
        Ok(allocation)
    }

    fn over_arrays(
        context: Context,
        handles: Handles,
        found: &Description,
        wanted: Wanted,
        shape: ShapeKind,
        usage: UsageFlags,
    ) -> Result<(Self, ArrayPlan)> {
        let (format, fixed_read) = (found.format.texels(found.channels)?, found.format.fixed_read());
        let encoded = dyn_format::encoded(format, fixed_read.unwrap_or(ReadMode::Element));
        match wanted {
            Wanted::ReadAs(value) => dyn_format::check(encoded, value, shape)?,
            Wanted::Exactly(expected) if expected != format => {
                return differs("texel type", format.to_string(), expected.to_string());
            }
            Wanted::Exactly(_) => {}
        }
        let plan =
            ArrayPlan { format, shape, size: found.size.map(|length| length.max(1)), usage, levels: None };
        check_layout(found, &plan)?;
        let mut allocation =
            Self::new(context, format, shape, plan.size, Reusable::new(Backing::foreign(handles)));
        allocation.allows_surfaces = usage.load_store;
        allocation.dyn_format = matches!(wanted, Wanted::ReadAs(_)).then_some(encoded);
        allocation.fixed_read = fixed_read.map(|read| (found.format, read));
        allocation.may_refuse_textures = fixed_read.is_some();
        Ok((allocation, plan))
    }

    /// Refuses a texture that would misread foreign memory, or returns the texels between a `Buffer`'s aligned base and
    /// its first. The descriptor is resolved.
    #[inline]
    pub fn admit_texture(&self, descriptor: &Descriptor, policy: Offset) -> Result<usize> {
        if self.may_refuse_textures { self.admit_foreign(descriptor.sampler.read, policy) } else { Ok(0) }
    }

    /// Refuses a reference whose border colour the driver would drop, as it does for those formats.
    #[inline]
    pub fn admit_reference(&self, sampler: &SamplerState) -> Result<()> {
        match self.fixed_read {
            Some((format, _)) if sampler.has_border() && sampler.border_color != [0; 4] => {
                Err(ForeignError::ReferenceBorder { name: format.name() }.into())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn admit_foreign(&self, read: ReadMode, policy: Offset) -> Result<usize> {
        let limits = self.context.limits();
        match (self.rows(), self.fixed_read) {
            (Some((address, _)), _) if self.shape == ShapeKind::Buffer => {
                linear::buffer(address, self.size[0], self.format, policy, limits)
            }
            (Some((address, pitch)), _) => linear::pitched(address, self.size, pitch, limits).map(|()| 0),
            // The sampler's flag decodes sRGB from any format that is read as fractions.
            (_, Some((format, needed))) if read != needed && read != ReadMode::Srgb => {
                Err(ForeignError::FixedReadMode { name: format.name(), found: read, needed }.into())
            }
            _ => Ok(0),
        }
    }
}

fn differs<T>(property: &'static str, found: String, expected: String) -> Result<T> {
    Err(Error::ForeignArray { property, found, expected })
}

fn check_layout(&Description { size, flags, .. }: &Description, plan: &ArrayPlan) -> Result<()> {
    let expected = backing::array_descriptor(plan)?;
    let shape = |height, depth, flags: u32| {
        (height > 0, depth > 0, flags & (sys::CUDA_ARRAY3D_LAYERED | sys::CUDA_ARRAY3D_CUBEMAP))
    };
    if flags & sys::CUDA_ARRAY3D_SPARSE != 0 {
        Err(Error::SparseArray)
    } else if shape(size[1], size[2], flags) != shape(expected.Height, expected.Depth, expected.Flags) {
        differs("shape", format!("{size:?} with flags {flags:#x}"), format!("{:?}", plan.shape))
    } else if flags & expected.Flags != expected.Flags {
        differs("usage", format!("flags {flags:#x}"), format!("{:?}", plan.usage))
    } else {
        Ok(())
    }
}
