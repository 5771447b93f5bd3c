//! An image in memory of its own, which can be exported.

use std::sync::Arc;

use ash::vk;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::{self as hal, conv};
use wgpu::{TextureDescriptor, TextureUsages, TextureUses};

use super::{export, hal_device};
use crate::error::{Error, Result};

/// Its holders drop it while the device lives, once no submission uses it.
pub(crate) struct Image {
    pub raw: vk::Image,
    /// Null only while it is being made.
    pub memory: vk::DeviceMemory,
    pub memory_size: u64,
    device: ash::Device,
}

impl Image {
    /// Makes an image as wgpu would, and a texture that shares it. Its texels are not initialized.
    ///
    /// # Safety
    ///
    /// wgpu has validated the descriptor, whose format is `format` and has one plane of colours. The device has the
    /// extension that exports memory.
    pub unsafe fn with_texture(
        device: &wgpu::Device,
        descriptor: &TextureDescriptor<'_>,
        format: vk::Format,
    ) -> Result<(Arc<Self>, wgpu::Texture)> {
        let (hal_device, hal_descriptor) = (hal_device(device), to_hal(descriptor));
        // SAFETY: the caller promises the same.
        let image = Arc::new(unsafe { Self::new(&hal_device, &hal_descriptor, format) }?);
        let (kept, memory) = (image.clone(), hal::TextureMemory::External);
        // SAFETY: the image is as described, and lives with its memory until wgpu calls back.
        let texture = unsafe {
            hal_device.texture_from_raw(image.raw, &hal_descriptor, Some(Box::new(|| drop(kept))), memory)
        };
        // SAFETY: it is of this device and as described, and is not claimed to have a layout or texels.
        let texture = unsafe {
            device.create_texture_from_hal::<Vulkan>(texture, descriptor, TextureUses::UNINITIALIZED, false)
        };
        Ok((image, texture))
    }

    /// # Safety
    ///
    /// As for [`with_texture`](Self::with_texture).
    unsafe fn new(
        hal_device: &hal::Device,
        descriptor: &wgpu::hal::TextureDescriptor<'_>,
        format: vk::Format,
    ) -> Result<Self> {
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(export::MEMORY);
        let info = create_info(descriptor, format).push_next(&mut external);
        check_exportable(hal_device, &info)?;
        let device = hal_device.raw_device();
        // SAFETY: wgpu and the driver have each accepted such an image.
        let raw = unsafe { device.create_image(&info, None) }.map_err(Error::vulkan("vkCreateImage"))?;
        // SAFETY: the image was just made.
        let needs = unsafe { device.get_image_memory_requirements(raw) };
        let mut image =
            Self { raw, memory: vk::DeviceMemory::null(), memory_size: needs.size, device: device.clone() };

        let mut dedicated = vk::MemoryDedicatedAllocateInfo::default().image(raw);
        let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(export::MEMORY);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(local_memory_type(hal_device, needs.memory_type_bits))
            .push_next(&mut dedicated)
            .push_next(&mut exported);
        // SAFETY: the size and the type are the image's.
        image.memory =
            unsafe { device.allocate_memory(&info, None) }.map_err(Error::vulkan("vkAllocateMemory"))?;
        // SAFETY: the memory is dedicated to the image.
        unsafe { device.bind_image_memory(raw, image.memory, 0) }
            .map_err(Error::vulkan("vkBindImageMemory"))?;
        Ok(image)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: its holders have kept the device alive, and waited for the submissions.
        unsafe { self.device.destroy_image(self.raw, None) };
        // SAFETY: as above. Null is allowed, and CUDA's import holds the memory itself.
        unsafe { self.device.free_memory(self.memory, None) };
    }
}

fn to_hal<'a>(descriptor: &TextureDescriptor<'a>) -> wgpu::hal::TextureDescriptor<'a> {
    let &TextureDescriptor { label, size, mip_level_count, sample_count, dimension, format, usage, .. } =
        descriptor;
    let uses = [
        (TextureUsages::COPY_SRC, TextureUses::COPY_SRC),
        (TextureUsages::COPY_DST, TextureUses::COPY_DST),
        (TextureUsages::RENDER_ATTACHMENT, TextureUses::COLOR_TARGET),
        (TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC, TextureUses::STORAGE_READ_WRITE),
    ];
    let uses = uses.into_iter().filter_map(|(usages, state)| usage.intersects(usages).then_some(state));
    wgpu::hal::TextureDescriptor {
        label,
        size,
        mip_level_count,
        sample_count,
        dimension,
        format,
        // wgpu makes a view of any texture, and Vulkan only of one that shaders can use.
        usage: uses.chain([TextureUses::RESOURCE]).collect(),
        memory_flags: wgpu::hal::MemoryFlags::empty(),
        texture_binding_view_dimension: None,
        view_formats: descriptor.view_formats.iter().copied().filter(|&view| view != format).collect(),
    }
}

/// With the flags that wgpu counts on when it makes views.
fn create_info(
    descriptor: &wgpu::hal::TextureDescriptor<'_>,
    format: vk::Format,
) -> vk::ImageCreateInfo<'static> {
    let is_drawn_in_slices = descriptor.dimension == wgpu::TextureDimension::D3
        && descriptor.usage.contains(TextureUses::COLOR_TARGET);
    let flags = [
        (is_drawn_in_slices, vk::ImageCreateFlags::TYPE_2D_ARRAY_COMPATIBLE),
        (descriptor.is_cube_compatible(), vk::ImageCreateFlags::CUBE_COMPATIBLE),
        (!descriptor.view_formats.is_empty(), vk::ImageCreateFlags::MUTABLE_FORMAT),
    ];
    vk::ImageCreateInfo::default()
        .flags(
            flags
                .into_iter()
                .filter(|&(is_set, _)| is_set)
                .fold(Default::default(), |all, (_, flag)| all | flag),
        )
        .image_type(conv::map_texture_dimension(descriptor.dimension))
        .format(format)
        .extent(conv::map_copy_extent(&descriptor.copy_extent()))
        .mip_levels(descriptor.mip_level_count)
        .array_layers(descriptor.array_layer_count())
        .samples(vk::SampleCountFlags::TYPE_1)
        .tiling(vk::ImageTiling::OPTIMAL)
        .usage(conv::map_texture_usage(descriptor.usage))
}

fn check_exportable(device: &hal::Device, image: &vk::ImageCreateInfo<'_>) -> Result<()> {
    let mut handle = vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(export::MEMORY);
    let question = vk::PhysicalDeviceImageFormatInfo2::default()
        .format(image.format)
        .ty(image.image_type)
        .tiling(image.tiling)
        .usage(image.usage)
        .flags(image.flags)
        .push_next(&mut handle);
    let mut external = vk::ExternalImageFormatProperties::default();
    let mut answer = vk::ImageFormatProperties2::default().push_next(&mut external);
    let (instance, physical) = (device.shared_instance().raw_instance(), device.raw_physical_device());
    // SAFETY: the physical device is this instance's, and any image may be asked about.
    let asked =
        unsafe { instance.get_physical_device_image_format_properties2(physical, &question, &mut answer) };
    let features = external.external_memory_properties.external_memory_features;
    match asked {
        Ok(()) if features.contains(vk::ExternalMemoryFeatureFlags::EXPORTABLE) => Ok(()),
        Ok(()) | Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED) => Err(Error::NotShareable {
            property: "of a format, shape and usage that this Vulkan driver does not export",
            fix: "ask for fewer usages, or another format",
        }),
        Err(code) => Err(Error::vulkan("vkGetPhysicalDeviceImageFormatProperties2")(code)),
    }
}

/// Vulkan promises an image at least one type in the device's own memory.
fn local_memory_type(device: &hal::Device, allowed: u32) -> u32 {
    let instance = device.shared_instance().raw_instance();
    // SAFETY: the physical device is this instance's.
    let memory = unsafe { instance.get_physical_device_memory_properties(device.raw_physical_device()) };
    let suits = |&(index, kind): &(u32, &vk::MemoryType)| {
        allowed & 1 << index != 0 && kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
    };
    (0..).zip(memory.memory_types_as_slice()).find(suits).expect("Vulkan promises one").0
}
