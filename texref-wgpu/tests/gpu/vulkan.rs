//! An image that a program makes and uses through Vulkan itself. wgpu only opens the device.
#![allow(
    clippy::multiple_unsafe_ops_per_block,
    clippy::undocumented_unsafe_blocks,
    reason = "the validation layer checks each call of Vulkan"
)]

use std::fs::File;
use std::os::fd::{FromRawFd, OwnedFd};
use std::slice;

use ash::{khr, vk};
use texref::graphics::{ExportedImage, ExternalImage, ExternalSemaphore};
use texref::launch::covering;
use texref::prelude::*;
use texref_wgpu::Result;

use crate::kernels::painted;
use crate::refusals::assert_says;
use crate::{Gpu, random_bytes, validated};

const EXTENT: [usize; 2] = [333, 211];
const BYTES: usize = 4 * EXTENT[0] * EXTENT[1];

/// An exported image and semaphore, and a buffer that the host has mapped.
struct Renderer {
    device: ash::Device,
    queue: (vk::Queue, u32),
    image: vk::Image,
    buffer: vk::Buffer,
    memories: [vk::DeviceMemory; 2],
    mapped: *mut u8,
    semaphore: vk::Semaphore,
    pool: vk::CommandPool,
    exported: ExportedImage<D2>,
    memory_fd: OwnedFd,
    semaphore_fd: OwnedFd,
}

impl Renderer {
    unsafe fn new(gpu: &Gpu, is_dedicated: bool) -> ash::prelude::VkResult<Self> {
        unsafe {
            let hal = gpu.device.as_hal::<wgpu::hal::api::Vulkan>().unwrap();
            let (instance, device) = (hal.shared_instance().raw_instance(), hal.raw_device());
            let kinds = instance.get_physical_device_memory_properties(hal.raw_physical_device());
            let allocation = |needs: vk::MemoryRequirements, flags| {
                let suits = |&index: &u32| {
                    needs.memory_type_bits >> index & 1 == 1
                        && kinds.memory_types[index as usize].property_flags.contains(flags)
                };
                vk::MemoryAllocateInfo::default()
                    .allocation_size(needs.size)
                    .memory_type_index((0..32).find(suits).unwrap())
            };

            let (opaque, format) = (vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD, vk::Format::R8G8B8A8_UNORM);
            let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(opaque);
            let info = vk::ImageCreateInfo::default()
                .image_type(vk::ImageType::TYPE_2D)
                .format(format)
                .extent(Self::region().image_extent)
                .mip_levels(1)
                .array_layers(1)
                .samples(vk::SampleCountFlags::TYPE_1)
                .usage(vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
            let image = device.create_image(&info.push_next(&mut external), None)?;
            let needs = device.get_image_memory_requirements(image);
            let offset = if is_dedicated { 0 } else { 3 * needs.alignment };
            let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(opaque);
            let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().image(image);
            let info = allocation(needs.size(offset + needs.size), vk::MemoryPropertyFlags::DEVICE_LOCAL)
                .push_next(&mut export);
            let memory = device
                .allocate_memory(&if is_dedicated { info.push_next(&mut dedicated) } else { info }, None)?;
            device.bind_image_memory(image, memory, offset)?;
            let request = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(opaque);
            let memory_fd = khr::external_memory_fd::Device::new(instance, device).get_memory_fd(&request)?;

            let opaque = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;
            let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(opaque);
            let mut timeline =
                vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
            let info = vk::SemaphoreCreateInfo::default().push_next(&mut export).push_next(&mut timeline);
            let semaphore = device.create_semaphore(&info, None)?;
            let request = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(opaque);
            let semaphore_fd =
                khr::external_semaphore_fd::Device::new(instance, device).get_semaphore_fd(&request)?;

            let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
            let buffer = device
                .create_buffer(&vk::BufferCreateInfo::default().size(BYTES as u64).usage(usage), None)?;
            let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let host = device
                .allocate_memory(&allocation(device.get_buffer_memory_requirements(buffer), visible), None)?;
            device.bind_buffer_memory(buffer, host, 0)?;

            let mut ids = vk::PhysicalDeviceIDProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
            instance.get_physical_device_properties2(hal.raw_physical_device(), &mut properties);
            let pool = vk::CommandPoolCreateInfo::default().queue_family_index(hal.queue_family_index());
            Ok(Self {
                device: device.clone(),
                queue: (hal.raw_queue(), hal.queue_family_index()),
                image,
                buffer,
                memories: [memory, host],
                mapped: device.map_memory(host, 0, vk::WHOLE_SIZE, Default::default())?.cast(),
                semaphore,
                pool: device.create_command_pool(&pool, None)?,
                exported: ExportedImage {
                    device_uuid: ids.device_uuid,
                    format: format.as_raw(),
                    extent: EXTENT,
                    levels: 1,
                    is_color_attachment: false,
                    memory_size: offset + needs.size,
                    offset,
                    is_dedicated,
                },
                memory_fd: OwnedFd::from_raw_fd(memory_fd),
                semaphore_fd: OwnedFd::from_raw_fd(semaphore_fd),
            })
        }
    }

    fn region() -> vk::BufferImageCopy {
        let layer =
            vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let extent = vk::Extent3D { width: EXTENT[0] as u32, height: EXTENT[1] as u32, depth: 1 };
        vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent)
    }

    fn import(
        &self,
        gpu: &Gpu,
        memory: &OwnedFd,
        exported: &ExportedImage<D2>,
    ) -> texref::Result<ExternalImage<[u8; 4], D2, LoadStore>> {
        let semaphore =
            unsafe { ExternalSemaphore::import(&gpu.ctx, &self.semaphore_fd, self.exported.device_uuid) }?;
        unsafe { ExternalImage::import(memory, exported, semaphore) }
    }

    /// Submits a turn that waits for `released` and signals the next value. The first uploads, and later ones download.
    unsafe fn submit_turn(&self, released: u64) -> ash::prelude::VkResult<()> {
        let (device, (queue, own), external) = (&self.device, self.queue, vk::QUEUE_FAMILY_EXTERNAL);
        let (general, all) = (vk::ImageLayout::GENERAL, vk::PipelineStageFlags::ALL_COMMANDS);
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        unsafe {
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            let transfer = |layout, from, to| {
                let image = vk::ImageMemoryBarrier::default().image(self.image).subresource_range(whole);
                let image = image
                    .old_layout(layout)
                    .new_layout(general)
                    .src_access_mask(access)
                    .dst_access_mask(access);
                let image = image.src_queue_family_index(from).dst_queue_family_index(to);
                let host = vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access);
                device.cmd_pipeline_barrier(
                    commands,
                    all,
                    all | vk::PipelineStageFlags::HOST,
                    Default::default(),
                    &[host],
                    &[],
                    &[image],
                );
            };
            device.begin_command_buffer(commands, &Default::default())?;
            if released == 0 {
                transfer(vk::ImageLayout::UNDEFINED, own, own);
                device.cmd_copy_buffer_to_image(
                    commands,
                    self.buffer,
                    self.image,
                    general,
                    &[Self::region()],
                );
            } else {
                transfer(general, external, own);
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.image,
                    general,
                    self.buffer,
                    &[Self::region()],
                );
            }
            transfer(general, own, external);
            device.end_command_buffer(commands)?;

            let (semaphores, wait, signal, stages, commands) =
                ([self.semaphore], [released], [released + 1], [all], [commands]);
            let mut values = vk::TimelineSemaphoreSubmitInfo::default()
                .wait_semaphore_values(&wait)
                .signal_semaphore_values(&signal);
            let submission =
                vk::SubmitInfo::default().wait_semaphores(&semaphores).wait_dst_stage_mask(&stages);
            let submission =
                submission.command_buffers(&commands).signal_semaphores(&semaphores).push_next(&mut values);
            device.queue_submit(queue, &[submission], vk::Fence::null())
        }
    }

    /// The buffer, once the queue is idle.
    fn bytes(&mut self) -> &mut [u8] {
        unsafe {
            self.device.queue_wait_idle(self.queue.0).unwrap();
            slice::from_raw_parts_mut(self.mapped, BYTES)
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        unsafe {
            self.device.queue_wait_idle(self.queue.0).unwrap();
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_semaphore(self.semaphore, None);
            self.device.destroy_image(self.image, None);
            self.device.destroy_buffer(self.buffer, None);
            self.memories.into_iter().for_each(|memory| self.device.free_memory(memory, None));
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn an_image_is_read_and_written_in_dedicated_memory_and_at_an_offset() -> Result<()> {
    validated(|gpu| {
        for is_dedicated in [true, false] {
            let (mut renderer, stream) = (unsafe { Renderer::new(gpu, is_dedicated) }.unwrap(), &gpu.stream);
            let mut image = renderer.import(gpu, &renderer.memory_fd, &renderer.exported)?;
            let (uploaded, mut read) =
                (random_bytes(BYTES), CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, EXTENT)?);
            renderer.bytes().copy_from_slice(&uploaded);
            unsafe { renderer.submit_turn(image.release()?) }.unwrap();

            let (mut acquired, late) = (image.acquire(stream, 1)?, &gpu.ctx.new_stream()?);
            unsafe {
                gpu.kernels.read_level(stream, covering(EXTENT), acquired.mip_chain(), 0.0, &mut read)
            }?;
            gpu.hold(late, 20)?;
            unsafe { gpu.kernels.paint(late, covering(EXTENT), &mut acquired, 9) }?;
            drop(acquired);

            unsafe { renderer.submit_turn(image.release()?) }.unwrap();
            assert!(renderer.bytes() == painted(EXTENT, 9), "dedicated: {is_dedicated}");
            assert!(read.to_vec(stream)?.as_flattened() == uploaded, "dedicated: {is_dedicated}");
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn another_gpu_a_wrong_size_and_a_bad_descriptor_are_refused() -> Result<()> {
    validated(|gpu| {
        let renderer = unsafe { Renderer::new(gpu, true) }.unwrap();
        let (right, memory, file) =
            (renderer.exported, &renderer.memory_fd, File::open("/dev/zero").unwrap().into());
        drop(renderer.import(gpu, memory, &right)?);
        let descriptors = || std::fs::read_dir("/proc/self/fd").unwrap().count();
        let before = descriptors();
        let cases = [
            (memory, ExportedImage { device_uuid: [7; 16], ..right }, "runs on GPU-07070707-"),
            (memory, ExportedImage { extent: [999, 999], ..right }, "texels take at least"),
            (memory, ExportedImage { extent: [380, EXTENT[1]], ..right }, "cannot place this image"),
            (memory, ExportedImage { memory_size: BYTES as u64, ..right }, "cannot place this image"),
            (&file, right, "export a `VkDeviceMemory`"),
        ];
        for (fd, wrong, words) in cases {
            assert_says(renderer.import(gpu, fd, &wrong), words);
        }
        assert_says(
            unsafe { ExternalSemaphore::import(&gpu.ctx, &file, right.device_uuid) },
            "timeline `VkSemaphore`",
        );
        assert_eq!(descriptors(), before);
        Ok(renderer.import(gpu, memory, &right).map(drop)?)
    })
}
