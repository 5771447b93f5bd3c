//! A timeline semaphore.

use ash::vk;

use super::hal_device;
use crate::error::{Error, Result};

/// Its holder drops it while the device lives, once no submission uses it.
pub(crate) struct Timeline {
    pub raw: vk::Semaphore,
    device: ash::Device,
}

impl Timeline {
    /// One of the value 0.
    ///
    /// # Safety
    ///
    /// The device has Vulkan 1.2, and the extension for such an export.
    pub unsafe fn new(
        device: &wgpu::Device,
        exported_as: vk::ExternalSemaphoreHandleTypeFlags,
    ) -> Result<Self> {
        let device = hal_device(device).raw_device().clone();
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(exported_as);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut timeline).push_next(&mut export);
        // SAFETY: wgpu enables timelines under Vulkan 1.2, and the caller vouches for the rest.
        let raw =
            unsafe { device.create_semaphore(&info, None) }.map_err(Error::vulkan("vkCreateSemaphore"))?;
        Ok(Self { raw, device })
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        // SAFETY: its holder has kept the device alive, and waited for the submissions.
        unsafe { self.device.destroy_semaphore(self.raw, None) };
    }
}
