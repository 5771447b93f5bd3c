//! Copies between texref's storage and anything else: checked, ordered, then queued.

mod area;
mod asynchronous;
mod blocks;
pub(crate) mod detour;
mod device;
mod host;
mod rgb;
mod side;

use std::sync::Arc;

use cudarc::driver::CudaStream;

pub(crate) use self::area::Area;
pub use self::asynchronous::{PinnedBuffer, Transfer};
pub(crate) use self::blocks::Blocks;
pub(crate) use self::rgb::Layout;
pub use self::rgb::{RgbElement, RgbMemory, Rgba};
use self::side::Memory;
pub use self::side::{CopySource, CopyTarget, FlatMemory, Side, Strided};
use crate::check::linear::{self, Strides};
use crate::check::region;
use crate::driver::allocation::Part;
use crate::driver::claim::{Claim, Loan, Ticket};
use crate::driver::stream::Stream;
use crate::driver::transfer::{Direction, OnDevice};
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
        own_use.end_launch();
        other_use.end_launch();
        Ok(())
    })
}

/// Copies between two areas of one size, in the stream's context. No view of the target is alive.
pub(crate) fn between(stream: Stream<'_>, source: Area<'_>, target: Area<'_>) -> Result<()> {
    let _uses = (claim(stream, source, Access::Read)?, claim(stream, target, Access::Write)?);
    device::copy(stream, Direction::Upload, source.place(), Layout::Texels, target)
}

/// Sets each texel of an exclusively borrowed area. The driver has no such call for arrays.
pub(crate) fn fill(stream: &Arc<CudaStream>, target: Area<'_>, texel: &[u8]) -> Result<()> {
    in_context_of(stream, target, |stream| {
        let _writing = claim(stream, target, Access::Write)?;
        match target.place().is_open_to_kernels(stream.context()) {
            true => device::fill(stream, target, texel),
            false => host::fill(stream, target, texel),
        }
    })
}

/// Runs `work` on the caller's stream or, if that is not in the area's context, on one that is, ordered as if it
/// were the caller's.
#[inline(always)]
pub(crate) fn in_context_of<'a, R>(
    stream: &'a Arc<CudaStream>,
    area: Area<'a>,
    work: impl FnOnce(Stream<'a>) -> Result<R>,
) -> Result<R> {
    let (caller, context) = (Stream::new(stream)?, &area.allocation.context.cuda);
    let own = if caller.is_in(context) { caller } else { Stream::legacy(context)? };
    own.join(&caller)?;
    let outcome = work(own)?;
    caller.join(&own).map(|()| outcome)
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
