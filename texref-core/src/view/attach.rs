//! The step that every view and typed launch shares: check storage against a stream, and begin a use of it.
//!
//! Its path is inlined by force, because moving these structs from call to call would double the cost of a view.

use cudarc::driver::CudaContext;
use texref_types::Descriptor;
use texref_types::DeviceHandle;
use texref_types::{FilterMode, Format, Size};

use super::level_copy;
use super::storage::{ErasedStorage, StorageKind};
use crate::error::{Error, Result};
use crate::memory::storage_use::{MemoryUse, StorageUse};
use crate::plan::linear::{self, Offset};
use crate::plan::object_cache::InUse;
use crate::plan::rebind::BoundMemory;
use crate::plan::sampler_state::{Resource, SamplerState};
use crate::plan::uses::Access;
use crate::sync::context::Context;
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;
use crate::sys::slice::{AnySlice, SliceBorrow};

/// Storage in use on a stream. Drop it after a launch, or give that use to a view.
pub(crate) struct Attachment<'a> {
    pub memory_use: MemoryUse<'a>,
    pub memory: BoundMemory,
    /// The size of the first level.
    pub size: Size,
    pub levels: usize,
    /// The texels between a `Buffer`'s aligned base and its slice.
    pub offset: usize,
}

/// Refuses a part of a view that is not in the stream's context.
#[inline]
pub(crate) fn same_context(stream: Stream<'_>, part: &'static str, context: &CudaContext) -> Result<()> {
    if stream.is_in(context) { Ok(()) } else { Err(Error::ContextMismatch { part }) }
}

impl<'a> Attachment<'a> {
    /// Begins a use by a texture, and returns the sampler that the driver is to have. The descriptor has been
    /// [resolved](ErasedStorage::resolve).
    #[inline(always)]
    pub fn texture(
        stream: Stream<'a>,
        source: ErasedStorage<'a>,
        descriptor: &Descriptor,
        offset: Offset,
    ) -> Result<(Self, SamplerState)> {
        let levels = match source.0 {
            StorageKind::Owned(allocation, part) => allocation.levels(part).len(),
            _ => 1,
        };
        let sampler = SamplerState::new(descriptor, levels)?;
        let attachment = match source.0 {
            StorageKind::Owned(allocation, part) => {
                let offset = allocation.admit_texture(descriptor, offset)?;
                let mut attachment = Self { offset, ..Self::owned(stream, source, Access::Read)? };
                if let (Some(copy), MemoryUse::Storage(reading)) =
                    (allocation.level_copy(part), &attachment.memory_use)
                {
                    level_copy::renew(copy, reading)?;
                }
                attachment.memory.resource = allocation.sampled_resource(part);
                Ok(attachment)
            }
            StorageKind::Buffer(memory) => Self::buffer(stream, memory, descriptor.format, offset),
            StorageKind::Pitched { memory, extent, pitch } => {
                Self::pitched(stream, memory, descriptor.format, extent, pitch)
            }
        };
        Ok((attachment?, sampler))
    }

    /// Begins a use of texref's own storage, which is exclusively borrowed if it is written.
    #[inline(always)]
    pub fn owned(stream: Stream<'a>, source: ErasedStorage<'a>, access: Access) -> Result<Self> {
        let StorageKind::Owned(allocation, part) = source.0 else {
            unreachable!("only textures read cudarc's slices")
        };
        same_context(stream, "storage", &allocation.context.cuda)?;
        let levels = allocation.levels(part);
        Ok(Self {
            memory_use: MemoryUse::Storage(StorageUse::new(stream, allocation, part, access)?),
            memory: BoundMemory { resource: allocation.resource(part), storage_id: Some(allocation.id) },
            size: allocation.level_size(levels.start),
            levels: levels.len(),
            offset: 0,
        })
    }

    fn buffer(stream: Stream<'a>, memory: &'a dyn AnySlice, format: Format, policy: Offset) -> Result<Self> {
        let (slice, context) = borrow(stream, memory)?;
        let length = memory.bytes() / format.size();
        let offset = linear::buffer(slice.address(), length, format, policy, context.limits())?;
        let resource = linear::buffer_resource(slice.address(), memory.bytes(), format, context.limits());
        Ok(Self::over_slice(slice, resource, [length, 1, 1], offset))
    }

    fn pitched(
        stream: Stream<'a>,
        memory: &'a dyn AnySlice,
        format: Format,
        extent: [usize; 2],
        pitch: usize,
    ) -> Result<Self> {
        let (slice, context) = borrow(stream, memory)?;
        let (address, size) = (slice.address(), [extent[0], extent[1], 1]);
        linear::pitched(address, size, pitch, context.limits())?;
        Ok(Self::over_slice(slice, Resource::Pitched { address, format, extent, pitch }, size, 0))
    }

    fn over_slice(slice: SliceUse<'a>, resource: Resource, size: Size, offset: usize) -> Self {
        Self {
            memory_use: MemoryUse::Slice(slice),
            memory: BoundMemory { resource, storage_id: None },
            size,
            levels: 1,
            offset,
        }
    }

    /// A texture object, or without a sampler a surface object. Hold the marker until the launch is queued.
    #[inline(always)]
    pub fn object(&mut self, sampler: Option<&SamplerState>) -> Result<(DeviceHandle, InUse)> {
        let (handle, in_use) = match &mut self.memory_use {
            MemoryUse::Storage(storage) => {
                let (allocation, part) = storage.memory();
                allocation.object(part, sampler)?
            }
            MemoryUse::Slice(slice) => {
                let sampler = sampler.expect("only textures read cudarc's slices");
                (slice.object(self.memory.resource, sampler)?, InUse::default())
            }
        };
        Ok((device_handle(handle, self.size, self.levels, self.offset, sampler), in_use))
    }
}

/// What a kernel receives for the object `handle`.
#[inline]
pub(crate) fn device_handle(
    handle: u64,
    size: Size,
    levels: usize,
    offset: usize,
    sampler: Option<&SamplerState>,
) -> DeviceHandle {
    // The device's limits keep each of these far below 2^32.
    let (extent, levels, offset) = (size.map(|length| length as u32), levels as u32, offset as u32);
    let point_filter = sampler.is_some_and(|sampler| sampler.filter == FilterMode::Point).into();
    DeviceHandle { handle, extent, levels, offset, point_filter }
}

fn borrow<'a>(stream: Stream<'a>, memory: &'a dyn AnySlice) -> Result<(SliceUse<'a>, Context)> {
    same_context(stream, "slice", memory.home().context())?;
    Ok((SliceUse::new(stream, SliceBorrow::Shared(memory))?, Context::of(stream.context())?))
}
