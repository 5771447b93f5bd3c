//! The driver's copy, with a workaround wherever it would go wrong.

use super::{far_columns, long_rows, plain};
use crate::copy::device_box::DeviceBox;
use crate::copy::host_bytes::HostBytes;
use crate::error::Result;
use crate::plan::direction::Direction;
use crate::plan::linear::Strides;
use crate::sys::capture::OutsideCapture;
use crate::sys::stream;

/// Queues a copy between two boxes of one size.
#[inline]
pub(crate) fn between(from: DeviceBox<'_>, to: DeviceBox<'_>) -> Result<()> {
    if let Some(mut strips) = long_rows::strips(from, to) {
        return strips.try_for_each(|strip| between(from.part(strip), to.part(strip)));
    }
    if !(far_columns::is_misplaced(from) || far_columns::is_misplaced(to)) {
        return plain::between(from, to);
    }
    to.with_scratch(to.texel_bytes(), |buffer| {
        far_columns::copy(Direction::Download, buffer, from)?;
        far_columns::copy(Direction::Upload, buffer, to)
    })
}

/// Uploads shared memory, or downloads into exclusive memory. When it returns, also with an error, the stream is idle.
#[inline(always)]
pub(crate) fn with_host(host: HostBytes<'_>, strides: Strides, device: DeviceBox<'_>) -> Result<()> {
    let outside = OutsideCapture::enter();
    // SAFETY: it waits before the borrow ends.
    let queued = unsafe { queue_with_host(host, strides, device, &outside) };
    queued.and(stream::synchronize(device.stream().cuda(), &outside))
}

/// Queues what [`with_host`] does.
///
/// # Safety
///
/// The host's memory stays in place and unused until the stream has done what is queued, also after an error.
#[inline(always)]
pub(crate) unsafe fn queue_with_host(
    host: HostBytes<'_>,
    strides: Strides,
    device: DeviceBox<'_>,
    outside: &OutsideCapture,
) -> Result<()> {
    // SAFETY: the caller keeps the host's memory.
    let plainly = |host, device: DeviceBox<'_>| unsafe { plain::with_host(host, strides, device, outside) };
    if !far_columns::is_misplaced(device) {
        return plainly(host, device);
    }
    device.with_scratch(device.texel_bytes(), |buffer| match host.direction() {
        Direction::Upload => {
            plainly(host, buffer).and_then(|()| far_columns::copy(Direction::Upload, buffer, device))
        }
        Direction::Download => {
            far_columns::copy(Direction::Download, buffer, device).and_then(|()| plainly(host, buffer))
        }
    })
}
