//! Host copies whose layout the device changes, in a buffer, because the host would be slow at it.
//!
//! Each gives `false`, and has changed nothing, where the host must do that after all.

use super::device;
use super::device_box::DeviceBox;
use super::driver::copy::with_host;
use super::host_bytes::HostBytes;
use crate::error::{Error, Result};
use crate::plan::direction::Direction;
use crate::plan::layout::Layout;
use crate::plan::linear::Strides;
use crate::sync::context::Context;
use crate::sys::pointer::is_registered;

/// Copies RGB pixels in pinned memory. cudarc's is write-combined, which the CPU reads a hundred times slower than
/// other memory. When it gives `true`, the stream is idle.
pub(super) fn pinned_rgb(
    context: &Context,
    pixels: HostBytes<'_>,
    strides: Strides,
    layout: Layout,
    stored: DeviceBox<'_>,
) -> Result<bool> {
    if !is_registered(&context.cuda, &pixels) {
        return Ok(false);
    }
    if_memory_allows(stored.with_scratch(layout.bytes(stored.texel_bytes()), |buffer| {
        let direction = pixels.direction();
        if direction == Direction::Download {
            device::copy(context, direction, buffer, layout, stored)?;
            return with_host(pixels, strides, buffer);
        }
        with_host(pixels, strides, buffer)?;
        device::copy(context, direction, buffer, layout, stored)?;
        stored.stream().synchronize()
    }))
}

/// Uploads `bytes` as they lie, and queues a kernel that puts their scalars in order.
#[cfg(feature = "ndarray")]
pub(super) fn scattered(
    context: &Context,
    bytes: &[u8],
    scalars: &crate::plan::scattered::Scattered,
    stored: DeviceBox<'_>,
) -> Result<bool> {
    let Some(is_wide) = device::gather_route(context, stored) else { return Ok(false) };
    if_memory_allows(stored.with_scratch(stored.texel_bytes(), |buffer| {
        super::host::copy(HostBytes::Shared(bytes), buffer.packed(), Layout::Texels, buffer)?;
        super::builtin::copy::gather(context, buffer, scalars, stored, is_wide)
    }))
}

fn if_memory_allows(outcome: Result<()>) -> Result<bool> {
    match outcome {
        Err(Error::OutOfMemory { .. }) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}
