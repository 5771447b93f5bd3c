//! Carries out the route of a copy that stays on the device, or of a fill.

use super::builtin::program::Program;
use super::builtin::{copy as kernel, loader, wide};
use super::device_box::{DeviceBox, Start};
use super::driver::copy::{between, with_host};
use super::host;
use super::host_bytes::HostBytes;
use crate::error::Result;
use crate::plan::direction::Direction;
use crate::plan::layout::Layout;
use crate::plan::route::{Abilities, CHUNK, DeviceRequest, DeviceRoute};
use crate::plan::zeroed::try_zeroed;
use crate::sync::context::Context;

/// Queues a copy between stored texels, in the stream's `context`, and `other`. An upload writes `stored`.
pub(crate) fn copy(
    context: &Context,
    direction: Direction,
    other: DeviceBox<'_>,
    layout: Layout,
    stored: DeviceBox<'_>,
) -> Result<()> {
    let (device, (from, to)) = (Device { context, sides: &[stored, other] }, direction.order(other, stored));
    match device.request(layout).route(&device) {
        DeviceRoute::Kernel { is_wide } => kernel::copy(context, from, to, layout, is_wide),
        DeviceRoute::Driver => between(from, to),
        DeviceRoute::RgbThroughBuffers => rgb_through_buffers(context, from, to, layout, direction),
        DeviceRoute::RgbThroughHost => rgb_through_host(direction, other, layout, stored),
    }
}

/// Queues a fill of a box in the stream's `context`.
pub(super) fn fill(context: &Context, target: DeviceBox<'_>, texel: &[u8]) -> Result<()> {
    let device = Device { context, sides: &[target] };
    match device.request(Layout::Texels).fill_route(&device) {
        DeviceRoute::Kernel { is_wide } => kernel::fill(context, target, texel, is_wide),
        _ => host::fill(target, texel),
    }
}

/// Whether a kernel that gathers scattered scalars into `target` has wide accesses, or `None` if there is to be none.
#[cfg(feature = "ndarray")]
pub(super) fn gather_route(context: &Context, target: DeviceBox<'_>) -> Option<bool> {
    let device = Device { context, sides: &[target] };
    match device.request(Layout::Texels).gather_route(&device) {
        DeviceRoute::Kernel { is_wide } => Some(is_wide),
        _ => None,
    }
}

#[cold]
fn rgb_through_buffers(
    context: &Context,
    from: DeviceBox<'_>,
    to: DeviceBox<'_>,
    layout: Layout,
    direction: Direction,
) -> Result<()> {
    from.with_scratch(from.texel_bytes(), |before| {
        to.with_scratch(to.texel_bytes(), |after| {
            let (pixels, texels) = direction.order(before, after);
            between(from, before)?;
            copy(context, direction, pixels, layout, texels)?;
            between(after, to)
        })
    })
}

#[cold]
fn rgb_through_host(
    direction: Direction,
    pixels: DeviceBox<'_>,
    layout: Layout,
    stored: DeviceBox<'_>,
) -> Result<()> {
    let (mut buffer, strides) = (try_zeroed(pixels.bytes(), "an RGB copy")?, pixels.packed());
    if direction == Direction::Upload {
        with_host(HostBytes::Exclusive(&mut buffer), strides, pixels)?;
        host::copy(HostBytes::Shared(&buffer), strides, layout, stored)
    } else {
        host::copy(HostBytes::Exclusive(&mut buffer), strides, layout, stored)?;
        with_host(HostBytes::Shared(&buffer), strides, pixels)
    }
}

/// The device of a context, as it is for a copy between `sides`. The first holds stored texels.
struct Device<'a> {
    context: &'a Context,
    sides: &'a [DeviceBox<'a>],
}

impl Device<'_> {
    #[inline(always)]
    fn request(&self, layout: Layout) -> DeviceRequest {
        let is_open_to_kernels = self.sides.iter().all(|side| side.is_open_to_kernels(&self.context.cuda));
        DeviceRequest { bytes: self.sides[0].bytes(), is_rgb: layout != Layout::Texels, is_open_to_kernels }
    }
}

/// An error counts as no. If it was a fault, the driver's copy reports it.
impl Abilities for Device<'_> {
    #[inline]
    fn runs_kernel(&self) -> bool {
        loader::load(self.context, Program::Copy, None).is_ok()
    }

    /// Two arrays must also start equally far into a chunk.
    fn allows_wide_access(&self) -> bool {
        let mut phase = None;
        self.sides.iter().all(|side| {
            let Start::Array { allocation, origin: [x, ..], .. } = side.start() else { return true };
            *phase.get_or_insert(x % CHUNK) == x % CHUNK && wide::is_allowed(allocation) == Ok(true)
        })
    }
}
