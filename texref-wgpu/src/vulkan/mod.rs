//! The Vulkan objects that wgpu cannot make, because they are exported.
//!
//! They do not keep their device alive, since wgpu's own objects hold them. Whatever holds one also holds the device.

pub(crate) mod export;
pub(crate) mod image;
pub(crate) mod semaphore;

use std::ops::Deref;

use wgpu::hal::api::Vulkan;

/// The device has been checked to be Vulkan's.
pub(crate) fn hal_device(device: &wgpu::Device) -> impl Deref<Target = wgpu::hal::vulkan::Device> {
    // SAFETY: nothing in this crate destroys the device's handles.
    unsafe { device.as_hal::<Vulkan>() }.expect("the back end is Vulkan")
}
