//! Copies that stay on the device: by texref's kernel where that wins or is needed, and otherwise by the driver.

use super::{Area, Layout, claim};
use crate::Result;
use crate::builtin::copy::{Move, Source};
use crate::builtin::{CHUNK, Program, wide};
use crate::driver::allocation::Allocation;
use crate::driver::builtin;
use crate::driver::stream::Stream;
use crate::driver::transfer::{self, Direction, OnDevice, Place};
use crate::state::uses::Access;

/// Below this, the kernel gains only by starting sooner. That is not worth loading it, but needs no wide accesses.
const LARGE_BYTES: usize = 1 << 20;

/// Queues a copy between a claimed area and `other`, which is claimed too. An upload writes the area.
pub(super) fn copy(
    stream: Stream<'_>,
    direction: Direction,
    other: OnDevice<'_>,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    let Area { allocation: Allocation { context, format, .. }, size, .. } = area;
    let (own, texel_bytes) = (area.place(), area.texel_bytes());
    let is_reachable = [own, other].iter().all(|side| side.is_open_to_kernels(&context.cuda));
    let is_rgb = layout != Layout::Texels;
    let is_large = area.bytes() >= LARGE_BYTES;
    if is_reachable && (is_rgb || is_large || builtin::is_loaded(context, Program::Copy)) {
        let is_wide = is_wide(stream, &[own, other], area.bytes())?;
        if is_wide || is_rgb || !is_large {
            let ((from, from_layout), to) = direction.order((other, layout), (own, Layout::Texels));
            let from = Source::Memory(from, from_layout);
            return Move { from, to, size, texel_bytes, is_wide }.queue(stream, context);
        }
    }
    if !is_rgb {
        let (from, to) = direction.order(Place::Device(other), Place::Device(own));
        return transfer::copy(stream, from, to, size, texel_bytes);
    }

    // Only the kernel can change the layout, so it works between two buffers that the driver fills and empties.
    let pixel_bytes = layout.bytes(texel_bytes);
    let buffers = [
        Allocation::scratch(context.clone(), *format, size)?,
        Allocation::scratch(context.clone(), *format, size)?,
    ];
    let [pixels, texels] = buffers.each_ref().map(|buffer| Area::whole(buffer, 0));
    let _uses = (claim(stream, pixels, Access::Write)?, claim(stream, texels, Access::Write)?);
    let carry = |outer, inner, bytes| {
        let (from, to) = direction.order(Place::Device(outer), Place::Device(inner));
        transfer::copy(stream, from, to, size, bytes)
    };
    let (first, last) =
        direction.order((other, pixels.place(), pixel_bytes), (texels.place(), own, texel_bytes));
    carry(first.0, first.1, first.2)?;
    copy(stream, direction, pixels.place(), layout, texels)?;
    carry(last.0, last.1, last.2)
}

/// Queues a fill of a claimed area that is open to kernels.
pub(super) fn fill(stream: Stream<'_>, area: Area<'_>, texel: &[u8]) -> Result<()> {
    let (to, is_wide) = ((area.place(), Layout::Texels), is_wide(stream, &[area.place()], area.bytes())?);
    Move { from: Source::Texel(texel), to, size: area.size, texel_bytes: texel.len(), is_wide }
        .queue(stream, &area.allocation.context)
}

/// Whether the arrays among `sides` can be accessed in chunks, and their chunks line up.
#[inline(always)]
fn is_wide(stream: Stream<'_>, sides: &[OnDevice<'_>], bytes: usize) -> Result<bool> {
    let mut phase = None;
    for side in sides {
        if let &OnDevice::Array { allocation, origin: [x, ..], .. } = side {
            let own = x * allocation.format.size() % CHUNK;
            if *phase.get_or_insert(own) != own || !wide::is_allowed(stream, allocation, bytes)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
