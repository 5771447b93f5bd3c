//! Copies between texref's storage and anything else: checked, ordered, then queued.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{ShapeKind, Size};

use super::device_box::DeviceBox;
use super::host_bytes::HostBytes;
use super::in_flight::{InFlight, PinnedBytes};
use super::{device, host, through_scratch};
use crate::error::{Error, Result};
use crate::memory::area::Area;
use crate::memory::part::Part;
use crate::memory::storage_use::{MemoryUse, StorageUse, end_all};
use crate::plan::direction::Direction;
use crate::plan::layout::Layout;
use crate::plan::linear::{self, Pitch, Strides};
use crate::plan::region;
use crate::plan::split::SubBox;
use crate::plan::uses::Access;
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;
use crate::sys::slice::SliceBorrow;

/// One side of a copy, with its texel type erased.
#[doc(hidden)]
pub struct Side<'a> {
    pub(crate) memory: Operand<'a>,
    /// Set where the side has an extent of its own, which the other must match.
    pub(crate) size: Option<Size>,
    /// The pitches of rows and of slices, in linear memory that is not packed.
    pub(crate) pitches: Option<(Pitch, Option<Pitch>)>,
    /// The bytes of linear memory that come before the first texel.
    pub(crate) skipped: usize,
}

pub(crate) enum Operand<'a> {
    Area(Area<'a>),
    /// Part of a `Buffer`'s storage, whose texels take any layout, as a slice's do.
    Flat(Area<'a>),
    Slice(SliceBorrow<'a>),
    Host(HostBytes<'a>),
}

impl<'a> Side<'a> {
    pub(crate) fn packed(memory: Operand<'a>) -> Self {
        Self { memory, size: None, pitches: None, skipped: 0 }
    }

    pub(crate) fn image(range: SliceBorrow<'a>, [width, height]: [usize; 2], pitch: usize) -> Self {
        Self {
            memory: Operand::Slice(range),
            size: Some([width, height, 1]),
            pitches: Some((Pitch::Bytes(pitch), None)),
            skipped: 0,
        }
    }

    /// The length of linear memory, or `None` for storage with a layout of its own.
    pub(crate) fn flat_bytes(&self) -> Option<usize> {
        match &self.memory {
            Operand::Area(_) => None,
            Operand::Flat(area) => Some(area.bytes()),
            Operand::Slice(slice) => Some(slice.memory().bytes()),
            Operand::Host(bytes) => Some(bytes.len()),
        }
    }
}

impl<'a> From<Area<'a>> for Side<'a> {
    fn from(area: Area<'a>) -> Self {
        match area.allocation.shape {
            ShapeKind::Buffer => Self::packed(Operand::Flat(area)),
            _ => Self { size: Some(area.size), ..Self::packed(Operand::Area(area)) },
        }
    }
}

/// Copies between an area and `side`. An upload writes the area. What is written is exclusively borrowed.
pub(crate) fn copy(
    stream: &Arc<CudaStream>,
    direction: Direction,
    side: Side<'_>,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    if let Operand::Area(other) = side.memory {
        if area.allocation.shape == ShapeKind::Buffer {
            // The flat side takes its layout from the other.
            let (reversed, _) = direction.order(Direction::Download, Direction::Upload);
            return copy(stream, reversed, area.into(), layout, other);
        }
        let (found, expected) =
            direction.order(other.allocation.encoded_format(), area.allocation.encoded_format());
        if found != expected {
            return Err(Error::FormatMismatch { found, expected });
        }
    }
    let (from, to) = direction.order(side.size.unwrap_or(area.size), area.size);
    region::same_size(from, to).map_err(|error| area.explain(error))?;
    let (skipped, texel_bytes) = (side.skipped, layout.bytes(area.texel_bytes()));
    let strides = |bytes| {
        strides(bytes - skipped, side.pitches, layout, area)
            .map_err(|error| area.explain_length(bytes, error))
    };
    let (other_access, _) = direction.order(Access::Read, Access::Write);
    in_context_of(stream, area, |stream| {
        let on_device = |other: DeviceBox<'_>| {
            let own = begin(stream, area, direction.device_access())?;
            device::copy(&area.allocation.context, direction, other, layout, within(&own, area))?;
            Ok::<_, Error>(MemoryUse::Storage(own))
        };
        match side.memory {
            Operand::Host(mut bytes) => {
                let (strides, own) = (strides(bytes.len())?, begin(stream, area, direction.device_access())?);
                bytes.split_off_front(0..skipped);
                let (context, stored) = (&area.allocation.context, within(&own, area));
                if layout == Layout::Texels
                    || !through_scratch::pinned_rgb(context, bytes.reborrow(), strides, layout, stored)?
                {
                    host::copy(bytes, strides, layout, stored)?;
                }
                own.end_finished();
                Ok(())
            }
            Operand::Area(other_area) => {
                let other = begin(stream, other_area, other_access)?;
                end_all(stream, [on_device(within(&other, other_area))?, MemoryUse::Storage(other)])
            }
            Operand::Flat(flat) => {
                let (strides, other) = (strides(flat.bytes())?, begin(stream, flat, other_access)?);
                let own = on_device(within(&other, flat).laid_out(skipped, strides, area.size, texel_bytes))?;
                end_all(stream, [own, MemoryUse::Storage(other)])
            }
            Operand::Slice(slice) => {
                let (strides, other) = (strides(slice.memory().bytes())?, SliceUse::new(stream, slice)?);
                let own = on_device(DeviceBox::of_slice(&other).laid_out(
                    skipped,
                    strides,
                    area.size,
                    texel_bytes,
                ))?;
                end_all(stream, [own, MemoryUse::Slice(other)])
            }
        }
    })
}

/// Queues a copy between an area and its packed texels in pinned memory. The area is exclusively borrowed, if it is
/// written.
pub(crate) fn start(
    stream: &Arc<CudaStream>,
    direction: Direction,
    pinned: PinnedBytes,
    area: Area<'_>,
) -> Result<InFlight> {
    check_packed(pinned.bytes().len(), area)?;
    in_context_of(stream, area, |stream| {
        let own = begin(stream, area, direction.device_access())?;
        let copy = pinned.start(direction, within(&own, area))?;
        own.end_at(copy.event().expect("a copy was started"));
        Ok(copy)
    })
}

/// Sets each texel of an exclusively borrowed area. The driver has no such call for arrays.
pub(crate) fn fill(stream: &Arc<CudaStream>, area: Area<'_>, texel: &[u8]) -> Result<()> {
    in_context_of(stream, area, |stream| {
        let writing = begin(stream, area, Access::Write)?;
        device::fill(&area.allocation.context, within(&writing, area), texel)?;
        end_all(stream, [MemoryUse::Storage(writing)])
    })
}

/// Overwrites an exclusively borrowed area from the scalars that fill `bytes`, or gives `false` if the host is to put
/// them in order.
#[cfg(feature = "ndarray")]
pub(crate) fn gather(
    stream: &Arc<CudaStream>,
    bytes: &[u8],
    scalars: &crate::plan::scattered::Scattered,
    area: Area<'_>,
) -> Result<bool> {
    strides(bytes.len(), None, Layout::Texels, area)?;
    in_context_of(stream, area, |stream| {
        let writing = begin(stream, area, Access::Write)?;
        let is_queued =
            through_scratch::scattered(&area.allocation.context, bytes, scalars, within(&writing, area))?;
        end_all(stream, [MemoryUse::Storage(writing)]).map(|()| is_queued)
    })
}

/// Comes before the host packs a copy's source, which queued work may still be writing if it is pinned.
#[cfg(any(feature = "image", feature = "ndarray"))]
pub(crate) fn wait_for_host_writes(stream: &Arc<CudaStream>) -> Result<()> {
    Stream::new(stream)?.await_earlier_work()
}

/// Runs `work` on the caller's stream or, if that is not in the area's context, on one that is, ordered as if it
/// were the caller's.
#[inline(always)]
pub(crate) fn in_context_of<R>(
    stream: &Arc<CudaStream>,
    area: Area<'_>,
    work: impl FnOnce(Stream<'_>) -> Result<R>,
) -> Result<R> {
    let caller = Stream::new(stream)?;
    caller.continued_in(&area.allocation.context.cuda, |own| {
        let outcome = work(own)?;
        caller.join(own).map(|()| outcome)
    })
}

#[inline(always)]
fn begin<'a>(stream: Stream<'a>, area: Area<'a>, access: Access) -> Result<StorageUse<'a>> {
    StorageUse::new(stream, area.allocation, Part::Level(area.level), access)
}

#[inline(always)]
fn within<'a>(level: &'a StorageUse<'_>, Area { origin, size, .. }: Area<'_>) -> DeviceBox<'a> {
    DeviceBox::of_storage(level).part(SubBox { origin, size })
}

/// Checks that the packed texels of `area` are that many bytes.
pub(super) fn check_packed(bytes: usize, area: Area<'_>) -> Result<()> {
    strides(bytes, None, Layout::Texels, area).map(drop).map_err(|error| area.explain_length(bytes, error))
}

/// Checks that linear memory of that many bytes holds the texels of `area`.
#[inline]
fn strides(
    bytes: usize,
    pitches: Option<(Pitch, Option<Pitch>)>,
    layout: Layout,
    area: Area<'_>,
) -> Result<Strides> {
    let texel_bytes = layout.bytes(area.texel_bytes());
    let strides = match (pitches, layout) {
        (Some((row, slice)), _) => linear::strided(bytes, area.size, texel_bytes, row, slice)?,
        (None, Layout::Texels) => linear::packed(bytes, area.size, texel_bytes)?,
        (None, Layout::Rgb { .. }) => linear::packed_rgb(bytes, area.size, texel_bytes)?,
    };
    linear::pitch_within(strides.row, area.allocation.context.limits().copy_pitch).map(|()| strides)
}
