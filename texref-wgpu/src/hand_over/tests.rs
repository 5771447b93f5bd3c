//! wgpu's side alone, on any Vulkan driver and under the validation layer. The host stands in for CUDA.

#[path = "../../tests/gpu/textures.rs"]
mod textures;
#[path = "../../tests/gpu/validation.rs"]
mod validation;

use std::time::Duration;

use pollster::block_on;
use wgpu::TextureUsages;

use self::validation::Validation;
use super::*;

fn hand_over(instance: &wgpu::Instance, layers: u32) -> HandOver {
    let adapter = block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN)).remove(0);
    let (device, queue) = block_on(adapter.request_device(&Default::default())).unwrap();
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: 3,
        usage: TextureUsages::COPY_SRC | TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[wgpu::TextureFormat::Rgba8UnormSrgb],
        ..textures::descriptor(wgpu::TextureFormat::Rgba8Unorm, [8, 8, layers])
    };
    // SAFETY: the descriptor is valid, and wgpu enables the extension.
    let (image, texture) =
        unsafe { Image::with_texture(&device, &descriptor, vk::Format::R8G8B8A8_UNORM) }.unwrap();
    // SAFETY: the drivers under test have Vulkan 1.2, and it is not exported.
    let semaphore = Arc::new(unsafe { Timeline::new(&device, Default::default()) }.unwrap());
    HandOver { image, semaphore, texture, queue, device }
}

/// Waits for `value`, and signals the next.
fn take_cudas_turn(device: &ash::Device, semaphore: vk::Semaphore, value: u64) {
    let (semaphores, values) = ([semaphore], [value]);
    let wait = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
    // SAFETY: the timeline is alive.
    unsafe { device.wait_semaphores(&wait, Duration::from_secs(20).as_nanos() as u64) }.unwrap();
    let signal = vk::SemaphoreSignalInfo::default().semaphore(semaphore).value(value + 1);
    // SAFETY: as above, and no signal of it is pending.
    unsafe { device.signal_semaphore(&signal) }.unwrap();
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn vulkan_keeps_the_texels_and_waits_for_each_turn() {
    let validation = Validation::start();
    let shared = hand_over(&validation.instance, 6);
    validation.assert_is_active(&shared.device);
    let device = hal_device(&shared.device).raw_device().clone();
    for (frame, value) in (0..4).zip((1..).step_by(2)) {
        textures::write(&shared.queue, &shared.texture, 1, &[frame; 4 * 4 * 6 * 4]);
        shared.give(value).unwrap();
        shared.take_back(value + 1);
        let timeout = Some(Duration::from_millis(20));
        assert!(shared.device.poll(wgpu::PollType::Wait { submission_index: None, timeout }).is_err());
        take_cudas_turn(&device, shared.semaphore.raw, value);
        assert_eq!(textures::read(&shared.device, &shared.texture, 1), [frame; 4 * 4 * 6 * 4]);
    }
    let (dimension, format) =
        (Some(wgpu::TextureViewDimension::Cube), Some(wgpu::TextureFormat::Rgba8UnormSrgb));
    let _ =
        shared.texture.create_view(&wgpu::TextureViewDescriptor { dimension, format, ..Default::default() });
    drop(shared);
    validation.assert_is_silent();
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn vulkan_objects_outlast_their_submissions_though_the_texture_is_destroyed() {
    let validation = Validation::start();
    let shared = hand_over(&validation.instance, 1);
    let (device, queue, image) = (shared.device.clone(), shared.queue.clone(), Arc::downgrade(&shared.image));
    let (raw_device, semaphore) = (hal_device(&device).raw_device().clone(), shared.semaphore.raw);
    shared.give(1).unwrap();
    shared.texture.destroy();
    shared.take_back(2);
    assert_eq!(shared.give(3), Err(Error::Destroyed));
    drop(shared);
    device.poll(wgpu::PollType::Poll).unwrap();
    assert!(image.upgrade().is_some());
    take_cudas_turn(&raw_device, semaphore, 1);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert!(image.upgrade().is_none());
    drop((device, queue));
    validation.assert_is_silent();
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn vulkan_devices_that_are_lost_promise_no_signal() {
    let validation = Validation::start();
    let shared = hand_over(&validation.instance, 1);
    shared.device.destroy();
    assert!(matches!(shared.give(1), Err(Error::DeviceLost | Error::Destroyed)));
    shared.take_back(2);
    drop(shared);
    validation.assert_is_silent();
}
