//! An instance under Vulkan's validation layer, and what the layer says.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;
use pollster::block_on;

static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// wgpu logs each of the layer's messages after its kind.
struct Listener;

impl log::Log for Listener {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        let message = record.args().to_string();
        if message.starts_with("VALIDATION") || message.starts_with("PERFORMANCE") {
            MESSAGES.lock().unwrap().push(message);
        }
    }

    fn flush(&self) {}
}

pub struct Validation {
    pub instance: wgpu::Instance,
    /// What the layer says as wgpu alone opens a device. On NVIDIA's driver that is one warning.
    background: Vec<String>,
    /// Tests take turns, so that each hears only its own messages.
    _turn: MutexGuard<'static, ()>,
}

impl Validation {
    /// wgpu also switches on the layer's checks of synchronization.
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = log::set_logger(&Listener).map(|()| log::set_max_level(log::LevelFilter::Warn));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::DEBUG | wgpu::InstanceFlags::VALIDATION,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        MESSAGES.lock().unwrap().clear();
        for adapter in block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN)) {
            drop(block_on(adapter.request_device(&Default::default())));
        }
        let background = mem::take(&mut *MESSAGES.lock().unwrap());
        background.iter().for_each(|message| println!("Before any sharing: {message}"));
        Self { instance, background, _turn }
    }

    /// A missing layer is silent too, so this makes a harmless mistake that it must report.
    pub fn assert_is_active(&self, device: &wgpu::Device) {
        let earlier = MESSAGES.lock().unwrap().len();
        // SAFETY: the device's handle is not destroyed.
        let hal = unsafe { device.as_hal::<wgpu::hal::api::Vulkan>() }.unwrap();
        let reserved = vk::SemaphoreCreateInfo::default().flags(vk::SemaphoreCreateFlags::from_raw(1));
        // SAFETY: drivers ignore these reserved flags.
        if let Ok(semaphore) = unsafe { hal.raw_device().create_semaphore(&reserved, None) } {
            // SAFETY: nothing has used it.
            unsafe { hal.raw_device().destroy_semaphore(semaphore, None) };
        }
        let reports = MESSAGES.lock().unwrap().split_off(earlier);
        assert!(!reports.is_empty(), "the validation layer is not installed");
    }

    /// Forgets the messages of that name, and tells whether there were any.
    #[allow(dead_code, reason = "the unit tests include this file too")]
    pub fn dismiss(name: &str) -> bool {
        MESSAGES.lock().unwrap().extract_if(.., |message| message.contains(name)).count() > 0
    }

    #[track_caller]
    pub fn assert_is_silent(&self) {
        let mut messages = mem::take(&mut *MESSAGES.lock().unwrap());
        messages.retain(|message| !self.background.contains(message));
        assert!(
            messages.is_empty(),
            "{} messages: {:#?}",
            messages.len(),
            &messages[..messages.len().min(3)]
        );
    }
}
