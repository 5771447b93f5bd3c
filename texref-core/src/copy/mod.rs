//! Copies between texref's storage and anything else: checked, ordered, then queued.

mod area;
mod asynchronous;
mod blocks;
pub(crate) mod detour;
mod device;
mod host;
mod rgb;
pub(crate) mod route;
mod side;
pub(crate) mod strips;

use std::sync::Arc;

use cudarc::driver::CudaStream;

pub(crate) use self::area::Area;
pub use self::asynchronous::{PinnedBuffer, Transfer};
pub(crate) use self::blocks::Blocks;
pub use self::rgb::{RgbElement, RgbMemory, Rgba};
use self::side::Memory;
pub use self::side::{CopySource, CopyTarget, FlatMemory, Side, Strided};
use crate::check::linear::{self, Strides};
use crate::check::region;
use crate::driver::allocation::Part;
use crate::driver::claim::{Claim, Ticket, end_all};
use crate::driver::loan::Loan;
use crate::driver::stream::Stream;
use crate::driver::transfer::{Direction, OnDevice};
pub(crate) use crate::plan::layout::Layout;
use crate::state::uses::Access;
use crate::{Pitch, Result};

/// Copies between an area and `side`. An upload writes the area. What is written is exclusively borrowed.
pub(crate) fn run<'a>(
    stream: &'a Arc<CudaStream>,
    direction: Direction,
    side: Side<'a>,
    layout: Layout,
    area: Area<'a>,
) -> Result<()> {
    let (from, to) = direction.order(side.size.unwrap_or(area.size), area.size);
    region::same_size(from, to).map_err(|error| area.explain(error))?;
    let strides = |bytes| strides(bytes, side.pitches, layout, area).map_err(|error| area.explain(error));
    in_context_of(stream, area, |stream| {
        let (other, other_use) = match side.memory {
            Memory::Host(bytes) => {
                let (strides, own_use) =
                    (strides(bytes.len())?, claim(stream, area, direction.device_access())?);
                return host::copy(stream, bytes, strides, layout, area).map(|()| own_use.end_finished());
            }
            Memory::Area(other) => {
                let access = if direction == Direction::Upload { Access::Read } else { Access::Write };
                (other.place(), Claim::Owned(claim(stream, other, access)?))
            }
            Memory::Device(range) => {
                let (strides, context) =
                    (strides(range.memory().bytes())?, range.memory().home().context().cu_ctx());
                let loan = Loan::new(stream, range)?;
                (OnDevice::Linear { context, address: loan.address(), strides }, Claim::Lent(loan))
            }
        };
        let own_use = claim(stream, area, direction.device_access())?;
        device::copy(stream, direction, other, layout, area)?;
        end_all(stream, [Claim::Owned(own_use), other_use])
    })
}

/// Copies between two areas of one size, in the stream's context. The caller orders their uses.
pub(crate) fn between(stream: Stream<'_>, source: Area<'_>, target: Area<'_>) -> Result<()> {
    device::copy(stream, Direction::Upload, source.place(), Layout::Texels, target)
}

/// Sets each texel of an exclusively borrowed area. The driver has no such call for arrays.
pub(crate) fn fill(stream: &Arc<CudaStream>, target: Area<'_>, texel: &[u8]) -> Result<()> {
    in_context_of(stream, target, |stream| {
        let writing = claim(stream, target, Access::Write)?;
        device::fill(stream, target, texel)?;
        end_all(stream, [Claim::Owned(writing)])
    })
}

/// Comes before the host packs a copy's source, which queued work may still be writing if it is pinned.
#[cfg(any(feature = "image", feature = "ndarray"))]
pub(crate) fn wait_for_host_writes(stream: &Arc<CudaStream>) -> Result<()> {
    Stream::new(stream)?.synchronize()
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
fn claim<'a>(stream: Stream<'a>, area: Area<'a>, access: Access) -> Result<Ticket<'a>> {
    Ticket::new(stream, area.allocation, Part::Level(area.level), access)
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
