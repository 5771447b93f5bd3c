//! Finds the adapter of a CUDA context's GPU, and opens it for sharing.

use std::borrow::Cow;

use ash::vk;
use texref::cudarc::driver::CudaContext;
use wgpu::hal::api::Vulkan;

use crate::error::{Error, Result};
use crate::vulkan::export::EXTENSIONS;

/// The Vulkan adapter of the context's GPU.
///
/// # Errors
///
/// [`Error::NoAdapter`], which lists those that wgpu has.
pub async fn request_adapter(context: &CudaContext, instance: &wgpu::Instance) -> Result<wgpu::Adapter> {
    let gpu = CudaGpu::of(context)?;
    gpu.choose(instance.enumerate_adapters(wgpu::Backends::all()).await)
}

/// Opens a device as [`wgpu::Adapter::request_device`] does, with the Vulkan extension that exports semaphores.
///
/// # Errors
///
/// [`Error::OtherBackend`] and [`Error::OtherAdapter`], and [`Error::Refused`] for features or limits that the adapter
/// lacks.
pub fn request_device(
    context: &CudaContext,
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    CudaGpu::of(context)?.check(adapter)?;
    open(adapter, descriptor)
}

fn open(
    adapter: &wgpu::Adapter,
    descriptor: &wgpu::DeviceDescriptor<'_>,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    // wgpu checks no descriptor of a device that it is handed. The check also completes its features and limits.
    let mut checked = descriptor.map_label(|label| label.map(Cow::Borrowed));
    let core = adapter.as_core().expect("a Vulkan adapter is wgpu-core's");
    core.validate_device_descriptor(&mut checked).map_err(|error| Error::refused("device", &error))?;

    let hal = hal_adapter(adapter)?;
    let old_driver = |needed: &str| Error::OldDriver { adapter: name_of(adapter), needed: needed.into() };
    let capabilities = hal.physical_device_capabilities();
    if hal.shared_instance().instance_api_version().min(capabilities.properties().api_version)
        < vk::API_VERSION_1_2
    {
        return Err(old_driver("Vulkan 1.2"));
    }
    if let Some(absent) = EXTENSIONS.into_iter().find(|name| !capabilities.supports_extension(name)) {
        return Err(old_driver(&absent.to_string_lossy()));
    }

    let extend = Box::new(|device: wgpu::hal::vulkan::CreateDeviceCallbackArgs<'_, '_, '_>| {
        device.extensions.retain(|name| !EXTENSIONS.contains(name));
        device.extensions.extend(EXTENSIONS);
    });
    let (features, limits) = (checked.required_features, &checked.required_limits);
    // SAFETY: the adapter has those features, limits and extensions, and the callback leaves wgpu's in the list.
    let opened = unsafe { hal.open_with_callback(features, limits, &checked.memory_hints, Some(extend)) };
    let opened = opened.map_err(|error| Error::refused("device", &error))?;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: limits.clone(),
        ..descriptor.clone()
    };
    // SAFETY: it was just opened from this adapter, with those features.
    unsafe { adapter.create_device_from_hal(opened, &descriptor) }
        .map_err(|error| Error::refused("device", &error))
}

/// Refuses a device and queue that cannot share with the context. Returns their adapter.
pub(crate) fn check(gpu: &CudaGpu, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::Adapter> {
    let core = device.as_core().ok_or(Error::OtherBackend { backend: device.adapter_info().backend })?;
    let adapter = wgpu::Adapter::from_core(core.adapter().clone());
    gpu.check(&adapter)?;
    let hal = crate::vulkan::hal_device(device);
    if let Some(absent) = EXTENSIONS.into_iter().find(|name| !hal.enabled_device_extensions().contains(name))
    {
        return Err(Error::MissingExtension { extension: absent.to_string_lossy().into() });
    }
    // SAFETY: its handle is only compared.
    let is_own = unsafe { queue.as_hal::<Vulkan>() }.is_some_and(|queue| queue.as_raw() == hal.raw_queue());
    if is_own { Ok(adapter) } else { Err(Error::OtherQueue) }
}

/// The `VkFormat` that wgpu gives a format.
pub(crate) fn vulkan_format(adapter: &wgpu::Adapter, format: wgpu::TextureFormat) -> Result<vk::Format> {
    Ok(hal_adapter(adapter)?.texture_format_as_raw(format))
}

/// The GPU of a CUDA context.
pub(crate) struct CudaGpu {
    name: String,
    pub uuid: [u8; 16],
}

impl CudaGpu {
    pub fn of(context: &CudaContext) -> Result<Self> {
        let name = format!("CUDA's device {} ({})", context.ordinal(), context.name()?);
        Ok(Self { name, uuid: texref::graphics::device_uuid(context)? })
    }

    fn check(&self, adapter: &wgpu::Adapter) -> Result<()> {
        if uuid_of(adapter)? == Some(self.uuid) {
            Ok(())
        } else {
            Err(Error::OtherAdapter { adapter: name_of(adapter), cuda: self.name.clone() })
        }
    }

    fn choose(&self, adapters: Vec<wgpu::Adapter>) -> Result<wgpu::Adapter> {
        let own = adapters.iter().find(|adapter| self.check(adapter).is_ok()).cloned();
        own.ok_or_else(|| Error::NoAdapter {
            cuda: self.name.clone(),
            found: adapters.iter().map(name_of).collect(),
        })
    }
}

fn hal_adapter(adapter: &wgpu::Adapter) -> Result<impl std::ops::Deref<Target = wgpu::hal::vulkan::Adapter>> {
    // SAFETY: nothing here destroys its handles.
    unsafe { adapter.as_hal::<Vulkan>() }
        .ok_or_else(|| Error::OtherBackend { backend: adapter.get_info().backend })
}

/// Vulkan 1.0 has none.
fn uuid_of(adapter: &wgpu::Adapter) -> Result<Option<[u8; 16]>> {
    let hal = hal_adapter(adapter)?;
    let (instance, mut ids) = (hal.shared_instance(), vk::PhysicalDeviceIDProperties::default());
    if instance.instance_api_version() < vk::API_VERSION_1_1 {
        return Ok(None);
    }
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    // SAFETY: the physical device is this instance's, which has the function from version 1.1.
    unsafe {
        instance.raw_instance().get_physical_device_properties2(hal.raw_physical_device(), &mut properties)
    };
    Ok(Some(ids.device_uuid))
}

/// With its place on the bus, which tells two GPUs of one model apart.
fn name_of(adapter: &wgpu::Adapter) -> String {
    let wgpu::AdapterInfo { name, backend, device_pci_bus_id: bus, .. } = adapter.get_info();
    format!("{name} ({backend:?}{}{bus})", if bus.is_empty() { "" } else { ", at " })
}

#[cfg(test)]
mod tests;
