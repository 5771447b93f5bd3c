use pollster::block_on;

use super::*;

fn gpu(uuid: [u8; 16]) -> CudaGpu {
    CudaGpu { name: "CUDA's device 0 (A)".into(), uuid }
}

fn any_vulkan_adapter() -> wgpu::Adapter {
    block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::VULKAN)).remove(0)
}

#[test]
fn another_back_end_is_refused() {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let message = check(&gpu([1; 16]), &device, &queue).unwrap_err().to_string();
    assert!(message.starts_with("wgpu runs on its Noop back end, but CUDA shares textures only with Vulkan"));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn vulkan_adapters_of_another_gpu_are_refused_by_name() {
    let (adapter, elsewhere) = (any_vulkan_adapter(), gpu([1; 16]));
    let (name, (device, queue)) =
        (adapter.get_info().name, block_on(adapter.request_device(&Default::default())).unwrap());
    let message = check(&elsewhere, &device, &queue).unwrap_err().to_string();
    assert!(message.starts_with(&format!("wgpu runs on {name} (Vulkan")), "{message}");
    assert!(message.contains("another GPU than CUDA's device 0 (A)"), "{message}");
    let message = elsewhere.choose(vec![adapter.clone()]).unwrap_err().to_string();
    assert!(
        message.contains("no Vulkan adapter for CUDA's device 0 (A)") && message.contains(&name),
        "{message}"
    );
    assert!(gpu(uuid_of(&adapter).unwrap().unwrap()).choose(vec![adapter]).is_ok());
}

#[test]
#[ignore = "needs a Vulkan driver"]
#[cfg(unix)]
fn vulkan_devices_that_wgpu_opened_are_refused() {
    let adapter = any_vulkan_adapter();
    let (device, queue) = block_on(adapter.request_device(&Default::default())).unwrap();
    let refusal = check(&gpu(uuid_of(&adapter).unwrap().unwrap()), &device, &queue).unwrap_err();
    assert_eq!(refusal, Error::MissingExtension { extension: "VK_KHR_external_semaphore_fd".into() });
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn vulkan_limits_are_checked_before_a_device_is_opened() {
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 1 << 30, ..Default::default() };
    let refusal =
        open(&any_vulkan_adapter(), &wgpu::DeviceDescriptor { required_limits, ..Default::default() });
    let message = refusal.unwrap_err().to_string();
    assert!(message.contains("max_texture_dimension_2d") && message.contains("1073741824"), "{message}");
}
