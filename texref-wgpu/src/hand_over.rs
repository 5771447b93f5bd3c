//! wgpu's side of passing an image to CUDA and back.
//!
//! wgpu attaches a wait or a signal to its next submission, whichever thread makes that, and runs its submissions in
//! order. So a signal is attached only after the barrier that it follows has been submitted, and a wait before its
//! barrier is.

use std::iter;
use std::ops::Deref;
use std::sync::Arc;

use ash::vk;
use wgpu::hal::api::Vulkan;

use crate::error::{Error, Result};
use crate::vulkan::hal_device;
use crate::vulkan::image::Image;
use crate::vulkan::semaphore::Timeline;

/// wgpu keeps an image in this state in the layout `GENERAL`, and puts a barrier before any later use.
const RESTING: wgpu::TextureUses = wgpu::TextureUses::STORAGE_READ_WRITE;

/// The texture is over the image, and all are of the device.
pub(crate) struct HandOver {
    /// Held here too, because a destroyed texture lets go of it. These two are dropped before the device.
    pub image: Arc<Image>,
    pub semaphore: Arc<Timeline>,
    pub texture: wgpu::Texture,
    pub queue: wgpu::Queue,
    pub device: wgpu::Device,
}

impl HandOver {
    /// Gives the image up after all that wgpu has been given, and then signals `value`.
    pub fn give(&self, value: u64) -> Result<()> {
        // SAFETY: its handle is not used.
        if unsafe { self.texture.as_hal::<Vulkan>() }.is_none() {
            return Err(Error::Destroyed);
        }
        let mut resting = self.encoder();
        let transition = wgpu::TextureTransition { texture: &self.texture, selector: None, state: RESTING };
        resting.transition_resources(iter::empty(), iter::once(transition));
        let release = vk::ImageMemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .src_queue_family_index(hal_device(&self.device).queue_family_index())
            .dst_queue_family_index(vk::QUEUE_FAMILY_EXTERNAL);
        self.queue.submit([resting.finish(), self.transfer(release)]).ok_or(Error::DeviceLost)?;

        self.hal_queue().add_signal_semaphore(self.semaphore.raw, Some(value));
        let submitted = self.queue.submit([]);
        // CUDA must not wait for a signal that was never submitted.
        self.hal_queue().remove_signal_semaphore(self.semaphore.raw);
        submitted.map(drop).ok_or(Error::DeviceLost)
    }

    /// Takes the image back, before all later work, once the semaphore has `value`. A lost device shows at the next turn.
    pub fn take_back(&self, value: u64) {
        let acquire = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .src_queue_family_index(vk::QUEUE_FAMILY_EXTERNAL)
            .dst_queue_family_index(hal_device(&self.device).queue_family_index());
        let (commands, stages) = (self.transfer(acquire), vk::PipelineStageFlags::ALL_COMMANDS);
        self.hal_queue().add_wait_semaphore(self.semaphore.raw, Some(value), stages);
        self.queue.submit([commands]);
        self.hal_queue().remove_wait_semaphore(self.semaphore.raw);
        // Or wgpu would clear what CUDA has written over texels that a render pass had discarded.
        // SAFETY: CUDA's first turn writes every texel, before the program is given the texture.
        unsafe { self.texture.mark_externally_initialized() };
    }

    /// Moves the whole image between queue families, which wgpu's own commands cannot.
    fn transfer(&self, barrier: vk::ImageMemoryBarrier<'_>) -> wgpu::CommandBuffer {
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(vk::REMAINING_MIP_LEVELS)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let (general, all) = (vk::ImageLayout::GENERAL, vk::PipelineStageFlags::ALL_COMMANDS);
        let barrier =
            [barrier.image(self.image.raw).subresource_range(whole).old_layout(general).new_layout(general)];
        let (device, mut encoder) = (hal_device(&self.device), self.encoder());
        let record = |encoder: Option<&mut wgpu::hal::vulkan::CommandEncoder>| {
            // A lost device has none, and refuses the submission.
            let Some(encoder) = encoder else { return };
            // SAFETY: the command buffer is only recorded into.
            let (commands, flags) = (unsafe { encoder.raw_handle() }, vk::DependencyFlags::empty());
            // SAFETY: it is recording, and the image rests in that layout and outlives the submission.
            unsafe {
                device.raw_device().cmd_pipeline_barrier(commands, all, all, flags, &[], &[], &barrier)
            };
        };
        // SAFETY: `record` neither ends nor destroys the command buffer.
        unsafe { encoder.as_hal_mut::<Vulkan, _, _>(record) };
        encoder.finish()
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("texref hand-over") })
    }

    fn hal_queue(&self) -> impl Deref<Target = wgpu::hal::vulkan::Queue> {
        // SAFETY: nothing here destroys its handle.
        unsafe { self.queue.as_hal::<Vulkan>() }.expect("the back end is Vulkan")
    }
}

impl Drop for HandOver {
    /// wgpu does not know that its submissions use these.
    fn drop(&mut self) {
        let in_use = (self.image.clone(), self.semaphore.clone());
        self.queue.on_submitted_work_done(|| drop(in_use));
    }
}

#[cfg(test)]
mod tests;
