//! The steps of a launch that the output of `#[kernel]` takes.

use texref_types::DeviceHandle;
use texref_types::device::DeviceSpan;

use super::extent;
use crate::error::Result;
use crate::kernel::argument::address_of;
use crate::kernel::launch::{Argument, Launch};

/// What the kernel receives for a texture.
#[inline]
pub fn handle_of(texture: &Argument<'_>) -> DeviceHandle {
    texture.device
}

/// What the kernel receives for a table.
#[inline]
pub fn table_of(table: &Argument<'_>) -> DeviceSpan {
    DeviceSpan { address: table.device.handle, length: table.device.extent[0].into() }
}

/// Queues a thread for each position of the extent.
///
/// # Safety
///
/// The kernel takes one parameter, which is a `P`. That holds what it expects of `arguments`, whose outputs have
/// the extent.
#[inline]
pub unsafe fn launch_over<P, const N: usize>(
    launch: Launch<'_>,
    extent: [u32; N],
    parameters: &P,
    arguments: &[&Argument<'_>],
) -> Result<()> {
    if extent.contains(&0) {
        return Ok(());
    }
    // SAFETY: the caller vouches for the parameter, and the kernel ends each thread that is past the extent.
    unsafe { launch.run(extent::config(extent), &mut [address_of(parameters)], arguments) }
}
