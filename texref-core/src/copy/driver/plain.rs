//! A box as the driver's calls: one if it can be, and otherwise one for each slice.

use super::layers_as_rows;
use crate::copy::device_box::{DeviceBox, Start};
use crate::copy::host_bytes::HostBytes;
use crate::error::Result;
use crate::memory::part::Part;
use crate::plan::linear::Strides;
use crate::plan::sampler_state::Resource;
use crate::sys::capture::OutsideCapture;
use crate::sys::memcpy::{self, RawStart};

#[inline]
pub(super) fn between(from: DeviceBox<'_>, to: DeviceBox<'_>) -> Result<()> {
    assert!(from.matches(to) && from.texel_bytes() == to.texel_bytes());
    let array = if matches!(from.start(), Start::Array { .. }) { from } else { to };
    // SAFETY: both are boxes of that size.
    unsafe { queue(array, [raw(from), raw(to)], &OutsideCapture::enter()) }
}

/// # Safety
///
/// The host's memory stays in place and unused until the stream has done what is queued, also after an error.
#[inline(always)]
pub(super) unsafe fn with_host(
    host: HostBytes<'_>,
    strides: Strides,
    device: DeviceBox<'_>,
    outside: &OutsideCapture,
) -> Result<()> {
    assert!(strides.span(device.size(), device.texel_bytes()) <= host.len());
    let direction = host.direction();
    let pointer = match host {
        HostBytes::Shared(bytes) => bytes.as_ptr().cast_mut(),
        HostBytes::Exclusive(bytes) => bytes.as_mut_ptr(),
    };
    // SAFETY: the box lies inside the host's memory, which the caller keeps, and which is written only if it is exclusive.
    unsafe {
        queue(device, direction.order(RawStart::Host { pointer, strides }, raw(device)).into(), outside)
    }
}

/// # Safety
///
/// The source and the target each hold a box like `like`, which is an array's if either is, until its stream is done.
#[inline(always)]
unsafe fn queue(like: DeviceBox<'_>, mut sides: [RawStart; 2], outside: &OutsideCapture) -> Result<()> {
    let [_, height, depth] = like.size();
    // The driver counts a slice's pitch in rows.
    let fit = |strides: &mut Strides| {
        let fitted = layers_as_rows::strides_beside(like, *strides)
            .filter(|fitted| fitted.slice.is_multiple_of(fitted.row));
        fitted.map(|fitted| *strides = fitted).is_some()
    };
    let is_one_call = depth > 1 && sides.iter_mut().filter_map(RawStart::strides).all(fit);
    let (calls, slices) = if is_one_call { (1, depth) } else { (depth, 1) };
    (0..calls).try_for_each(|z| {
        let ([from, to], size) = (sides.map(|side| side.after_slices(z)), [like.row_bytes(), height, slices]);
        // SAFETY: these slices are part of the box.
        unsafe { memcpy::queue(like.stream().cuda(), from, to, size, outside) }
    })
}

#[inline(always)]
fn raw(side: DeviceBox<'_>) -> RawStart {
    match side.start() {
        Start::Array { allocation, level, origin } => {
            let Resource::Array(array) = allocation.resource(Part::Level(level)) else {
                unreachable!("it is an array")
            };
            RawStart::Array { context: allocation.context.cuda.cu_ctx(), array, origin }
        }
        Start::Linear { context, address, strides } => {
            RawStart::Device { context: context.cu_ctx(), address, strides }
        }
    }
}
