//! Carries out the route of a copy that stays on the device, or of a fill.

use super::route::{Abilities, DeviceRequest, DeviceRoute};
use super::{Area, Layout, claim, host};
use crate::Result;
use crate::builtin::copy::{Move, Source};
use crate::builtin::{CHUNK, Program, wide};
use crate::check::linear::Strides;
use crate::driver::allocation::Allocation;
use crate::driver::builtin;
use crate::driver::context::Context;
use crate::driver::stream::Stream;
use crate::driver::transfer::{self, Direction, HostBytes, OnDevice, Place};
use crate::state::uses::Access;
use crate::storage::try_zeroed;

/// Queues a copy between a claimed area and `other`, which is claimed too. An upload writes the area.
pub(super) fn copy(
    stream: Stream<'_>,
    direction: Direction,
    other: OnDevice<'_>,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    let (own, size, texel_bytes) = (area.place(), area.size, area.texel_bytes());
    let device = Device { stream, context: &area.allocation.context, sides: &[own, other] };
    match device.request(area, layout).route(&device) {
        DeviceRoute::Kernel { is_wide } => {
            let ((from, from_layout), to) = direction.order((other, layout), (own, Layout::Texels));
            let from = Source::Memory(from, from_layout);
            Move { from, to, size, texel_bytes, is_wide }.queue(stream, device.context)
        }
        DeviceRoute::Driver => {
            let (from, to) = direction.order(Place::Device(other), Place::Device(own));
            transfer::copy(stream, from, to, size, texel_bytes)
        }
        DeviceRoute::RgbThroughBuffers => rgb_through_buffers(stream, direction, other, layout, area),
        DeviceRoute::RgbThroughHost => rgb_through_host(stream, direction, other, layout, area),
    }
}

/// Queues a fill of a claimed area.
pub(super) fn fill(stream: Stream<'_>, area: Area<'_>, texel: &[u8]) -> Result<()> {
    let device = Device { stream, context: &area.allocation.context, sides: &[area.place()] };
    let DeviceRoute::Kernel { is_wide } = device.request(area, Layout::Texels).fill_route(&device) else {
        return host::fill(stream, area, texel);
    };
    let (from, to) = (Source::Texel(texel), (area.place(), Layout::Texels));
    Move { from, to, size: area.size, texel_bytes: texel.len(), is_wide }.queue(stream, device.context)
}

#[cold]
fn rgb_through_buffers(
    stream: Stream<'_>,
    direction: Direction,
    other: OnDevice<'_>,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    let Area { allocation: Allocation { context, format, .. }, size, .. } = area;
    let scratch = || Allocation::scratch(context.clone(), *format, size);
    let buffers = [scratch()?, scratch()?];
    let [pixels, texels] = buffers.each_ref().map(|buffer| Area::whole(buffer, 0));
    let _uses = (claim(stream, pixels, Access::Write)?, claim(stream, texels, Access::Write)?);
    let carry = |(outer, inner, bytes)| {
        let (from, to) = direction.order(Place::Device(outer), Place::Device(inner));
        transfer::copy(stream, from, to, size, bytes)
    };
    let (first, last) = direction.order(
        (other, pixels.place(), layout.bytes(format.size())),
        (texels.place(), area.place(), format.size()),
    );
    carry(first)?;
    copy(stream, direction, pixels.place(), layout, texels)?;
    carry(last)
}

#[cold]
fn rgb_through_host(
    stream: Stream<'_>,
    direction: Direction,
    other: OnDevice<'_>,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    let (size, pixel_bytes) = (area.size, layout.bytes(area.texel_bytes()));
    let strides = Strides::packed(size, pixel_bytes);
    let mut pixels = try_zeroed(strides.slice * size[2], "an RGB copy")?;
    if direction == Direction::Upload {
        let host = Place::Host { bytes: HostBytes::Exclusive(&mut pixels), strides };
        transfer::copy(stream, Place::Device(other), host, size, pixel_bytes)?;
        host::copy(stream, HostBytes::Shared(&pixels), strides, layout, area)
    } else {
        host::copy(stream, HostBytes::Exclusive(&mut pixels), strides, layout, area)?;
        let host = Place::Host { bytes: HostBytes::Shared(&pixels), strides };
        transfer::copy(stream, host, Place::Device(other), size, pixel_bytes)
    }
}

/// The device of a stream, as it is for a copy between `sides`.
struct Device<'a> {
    stream: Stream<'a>,
    context: &'a Context,
    sides: &'a [OnDevice<'a>],
}

impl Device<'_> {
    #[inline(always)]
    fn request(&self, area: Area<'_>, layout: Layout) -> DeviceRequest {
        let is_open_to_kernels = self.sides.iter().all(|side| side.is_open_to_kernels(&self.context.cuda));
        DeviceRequest { bytes: area.bytes(), is_rgb: layout != Layout::Texels, is_open_to_kernels }
    }
}

/// An error counts as no. If it was a fault, the driver's copy reports it.
impl Abilities for Device<'_> {
    #[inline]
    fn runs_kernel(&self) -> bool {
        builtin::load(self.context, Program::Copy).is_ok()
    }

    /// Two arrays must also start equally far into a chunk.
    fn allows_wide_access(&self) -> bool {
        let mut phase = None;
        self.sides.iter().all(|side| {
            let &OnDevice::Array { allocation, origin: [x, ..], .. } = side else { return true };
            let own = x * allocation.format.size() % CHUNK;
            *phase.get_or_insert(own) == own && wide::is_allowed(self.stream, allocation) == Ok(true)
        })
    }
}
