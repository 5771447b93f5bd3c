//! The step that every view and typed launch shares: check storage against a stream, and claim it.
//!
//! Its path is inlined by force, because moving these structs from call to call would double the cost of a view.

use cudarc::driver::CudaContext;

use super::stand_in::StandIn;
use crate::check::linear::{self, Offset};
use crate::driver::DeviceHandle;
use crate::driver::allocation::{Allocation, Part};
use crate::driver::claim::{Claim, Ticket};
use crate::driver::context::Context;
use crate::driver::loan::Loan;
use crate::driver::slice::{DeviceMemory, DeviceRange};
use crate::driver::stream::Stream;
use crate::state::objects::InUse;
use crate::state::reference::BoundMemory;
use crate::state::uses::Access;
use crate::storage::{Source, SourceKind};
use crate::vocabulary::{FilterMode, Format, Size};
use crate::{Descriptor, Error, Resource, Result, SamplerState};

/// Storage claimed on a stream. Drop it after a launch, or give its claim to a view.
pub(crate) struct Attachment<'a> {
    pub claim: Claim<'a>,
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
    /// Claims storage for a texture, and returns the sampler that the driver is to have.
    #[inline(always)]
    pub fn texture(
        stream: Stream<'a>,
        source: Source<'a>,
        descriptor: &Descriptor,
        offset: Offset,
    ) -> Result<(Self, SamplerState)> {
        let levels = match source.0 {
            SourceKind::Owned(allocation, part) => allocation.levels(part).len(),
            _ => 1,
        };
        let sampler = SamplerState::new(descriptor, levels)?;
        let attachment = match source.0 {
            SourceKind::Owned(allocation, part) => {
                let attachment = Self::owned(stream, source, Access::Read)?;
                match allocation.stand_in(part) {
                    Some(stand_in) => attachment.through(stand_in, stream, allocation, part),
                    None => Ok(attachment),
                }
            }
            SourceKind::Buffer(memory) => Self::buffer(stream, memory, descriptor.format, offset),
            SourceKind::Pitched { memory, extent, pitch } => {
                Self::pitched(stream, memory, descriptor.format, extent, pitch)
            }
        };
        Ok((attachment?, sampler))
    }

    /// Claims texref's own storage, which is exclusively borrowed if it is written.
    #[inline(always)]
    pub fn owned(stream: Stream<'a>, source: Source<'a>, access: Access) -> Result<Self> {
        let SourceKind::Owned(allocation, part) = source.0 else {
            unreachable!("only textures read cudarc's slices")
        };
        same_context(stream, "storage", &allocation.context.cuda)?;
        let levels = allocation.levels(part);
        Ok(Self {
            claim: Claim::Owned(Ticket::new(stream, allocation, part, access)?),
            memory: BoundMemory { resource: allocation.resource(part), storage_id: Some(allocation.id) },
            size: allocation.level_size(levels.start),
            levels: levels.len(),
            offset: 0,
        })
    }

    #[cold]
    fn through(mut self, copy: &StandIn, stream: Stream<'_>, chain: &Allocation, part: Part) -> Result<Self> {
        copy.renew(stream, chain, chain.levels(part).start)?;
        self.memory.resource = copy.resource();
        Ok(self)
    }

    fn buffer(
        stream: Stream<'a>,
        memory: &'a dyn DeviceMemory,
        format: Format,
        policy: Offset,
    ) -> Result<Self> {
        let (loan, context) = borrow(stream, memory)?;
        let length = memory.bytes() / format.size();
        let offset = linear::buffer(loan.address(), length, format, policy, context.limits())?;
        let skipped = offset * format.size();
        let resource = Resource::Linear {
            address: loan.address() - skipped as u64,
            format,
            bytes: skipped + memory.bytes(),
        };
        Ok(Self::lent(loan, resource, [length, 1, 1], offset))
    }

    fn pitched(
        stream: Stream<'a>,
        memory: &'a dyn DeviceMemory,
        format: Format,
        extent: [usize; 2],
        pitch: usize,
    ) -> Result<Self> {
        let (loan, context) = borrow(stream, memory)?;
        let (address, size) = (loan.address(), [extent[0], extent[1], 1]);
        linear::pitched(address, size, pitch, context.limits())?;
        Ok(Self::lent(loan, Resource::Pitched { address, format, extent, pitch }, size, 0))
    }

    fn lent(loan: Loan<'a>, resource: Resource, size: Size, offset: usize) -> Self {
        Self {
            claim: Claim::Lent(loan),
            memory: BoundMemory { resource, storage_id: None },
            size,
            levels: 1,
            offset,
        }
    }

    /// A texture object, or without a sampler a surface object. Hold the marker until the launch is queued.
    #[inline(always)]
    pub fn object(&mut self, sampler: Option<&SamplerState>) -> Result<(DeviceHandle, InUse)> {
        let (handle, in_use) = match (&mut self.claim, sampler) {
            (Claim::Owned(ticket), Some(sampler)) => ticket.allocation.texture(ticket.part, sampler)?,
            (Claim::Owned(Ticket { allocation, part, .. }), None) => {
                (allocation.surface(allocation.levels(*part).start)?, InUse::default())
            }
            (Claim::Lent(loan), _) => (loan.object(self.memory.resource, sampler)?, InUse::default()),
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

fn borrow<'a>(stream: Stream<'a>, memory: &'a dyn DeviceMemory) -> Result<(Loan<'a>, Context)> {
    same_context(stream, "slice", memory.home().context())?;
    Ok((Loan::new(stream, DeviceRange::Shared(memory))?, Context::of(stream.context())?))
}
