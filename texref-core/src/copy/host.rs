//! Carries out the route of a copy to or from borrowed host memory.
//!
//! The driver moves pageable memory through its own pinned buffer, on one thread. A staged copy has several threads do
//! that with a part each, while the parts before are in transit.

use super::device_box::DeviceBox;
use super::driver::copy::with_host;
use super::host_bytes::HostBytes;
use super::packing::HostRows;
use super::staging::pool::StagerLease;
use super::staging::workers::Runner;
use crate::error::Result;
use crate::plan::direction::Direction;
use crate::plan::layout::Layout;
use crate::plan::linear::Strides;
use crate::plan::route;
use crate::plan::split::Split;
use crate::sys::pointer::is_registered;

/// The bus waits for a worker's first part, so that is small.
const PART_BYTES: usize = 256 << 10;
const MAX_PART_BYTES: usize = 1 << 20;
/// The most host memory that a direct copy takes to prepare texels in.
const BUFFER_BYTES: usize = 4 << 20;

/// Uploads shared memory, or downloads into exclusive memory. When it returns, the stream is idle.
pub(super) fn copy(
    host: HostBytes<'_>,
    strides: Strides,
    layout: Layout,
    device: DeviceBox<'_>,
) -> Result<()> {
    let (stream, direction, texel_bytes) = (device.stream(), host.direction(), device.texel_bytes());
    let (rows, is_rgb) = (HostRows { strides, layout, texel_bytes }, layout != Layout::Texels);
    let is_staged =
        route::is_staged(device.size(), texel_bytes, is_rgb, || is_registered(stream.context(), &host));
    if is_staged || (is_rgb && direction == Direction::Upload) {
        // Work on the stream may still be writing memory that the host is about to read, if that is pinned. Waiting
        // first also keeps a slow kernel from holding a stager, and its threads from polling meanwhile.
        stream.await_earlier_work()?;
    }
    if is_staged && let Some(stager) = StagerLease::new(stream.context()) {
        let parts = staged_parts(device);
        let tasks = rows
            .cut(host, parts)
            .map(|piece| |cell: &mut [u8], runner: &mut Runner| piece.exchange_pinned(cell, runner));
        return stager.run(direction, device, parts, tasks);
    }
    if !is_rgb {
        return with_host(host, strides, device);
    }
    let mut buffer = vec![0; device.bytes().min(BUFFER_BYTES)];
    rows.cut(host, Split::new(device.size(), BUFFER_BYTES / texel_bytes)).try_for_each(|mut piece| {
        let part = device.part(piece.part);
        if direction == Direction::Upload {
            piece.exchange(&mut buffer);
            return with_host(HostBytes::Shared(&buffer), part.packed(), part);
        }
        with_host(HostBytes::Exclusive(&mut buffer), part.packed(), part)
            .map(|()| piece.exchange(&mut buffer))
    })
}

/// Keeps slices whole, or else rows, if they fit a part. Parts of different slices cannot go as one copy, and part of
/// a mip level's row could need a workaround.
fn staged_parts(device: DeviceBox<'_>) -> Split {
    let Strides { row, slice } = device.packed();
    let unit = if slice <= MAX_PART_BYTES { slice } else { row };
    Split::new(device.size(), unit.clamp(PART_BYTES, MAX_PART_BYTES) / device.texel_bytes())
}

/// Fills a box that no kernel can write.
pub(super) fn fill(device: DeviceBox<'_>, texel: &[u8]) -> Result<()> {
    let pattern = texel.repeat(device.bytes().min(BUFFER_BYTES) / texel.len());
    let mut parts =
        Split::new(device.size(), pattern.len() / texel.len()).iter().map(|part| device.part(part));
    parts.try_for_each(|part| with_host(HostBytes::Shared(&pattern), part.packed(), part))
}
