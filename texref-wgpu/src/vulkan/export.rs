//! How each system exports memory and semaphores.

pub(crate) use self::system::*;

#[cfg(unix)]
mod system {
    use std::ffi::CStr;
    use std::os::fd::FromRawFd;
    pub(crate) use std::os::fd::OwnedFd as Handle;

    use ash::khr::{external_memory_fd, external_semaphore_fd};
    use ash::vk;
    use wgpu::hal::vulkan::Device;

    use crate::error::{Error, Result};

    pub(crate) const EXTENSIONS: [&CStr; 2] = [external_memory_fd::NAME, external_semaphore_fd::NAME];
    pub(crate) const MEMORY: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
    pub(crate) const SEMAPHORE: vk::ExternalSemaphoreHandleTypeFlags =
        vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

    /// # Safety
    ///
    /// The device has the extensions, and allocated the memory to be exported as [`MEMORY`].
    pub(crate) unsafe fn memory(device: &Device, memory: vk::DeviceMemory) -> Result<Handle> {
        let extension =
            external_memory_fd::Device::new(device.shared_instance().raw_instance(), device.raw_device());
        let request = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(MEMORY);
        // SAFETY: the caller vouches for the memory.
        let fd = unsafe { extension.get_memory_fd(&request) }.map_err(Error::vulkan("vkGetMemoryFdKHR"))?;
        // SAFETY: each export is a new descriptor, which the application owns.
        Ok(unsafe { Handle::from_raw_fd(fd) })
    }

    /// # Safety
    ///
    /// The device has the extensions, and made the semaphore to be exported as [`SEMAPHORE`].
    pub(crate) unsafe fn semaphore(device: &Device, semaphore: vk::Semaphore) -> Result<Handle> {
        let extension =
            external_semaphore_fd::Device::new(device.shared_instance().raw_instance(), device.raw_device());
        let request = vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(SEMAPHORE);
        // SAFETY: the caller vouches for the semaphore.
        let fd =
            unsafe { extension.get_semaphore_fd(&request) }.map_err(Error::vulkan("vkGetSemaphoreFdKHR"))?;
        // SAFETY: as for memory.
        Ok(unsafe { Handle::from_raw_fd(fd) })
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::CStr;
    pub(crate) use std::os::windows::io::OwnedHandle as Handle;
    use std::os::windows::io::{FromRawHandle, RawHandle};

    use ash::khr::{external_memory_win32, external_semaphore_win32};
    use ash::vk;
    use wgpu::hal::vulkan::Device;

    use crate::error::{Error, Result};

    pub(crate) const EXTENSIONS: [&CStr; 2] = [external_memory_win32::NAME, external_semaphore_win32::NAME];
    pub(crate) const MEMORY: vk::ExternalMemoryHandleTypeFlags =
        vk::ExternalMemoryHandleTypeFlags::OPAQUE_WIN32;
    pub(crate) const SEMAPHORE: vk::ExternalSemaphoreHandleTypeFlags =
        vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_WIN32;

    /// # Safety
    ///
    /// The device has the extensions, and allocated the memory to be exported as [`MEMORY`]. This is its one export.
    pub(crate) unsafe fn memory(device: &Device, memory: vk::DeviceMemory) -> Result<Handle> {
        let extension =
            external_memory_win32::Device::new(device.shared_instance().raw_instance(), device.raw_device());
        let request = vk::MemoryGetWin32HandleInfoKHR::default().memory(memory).handle_type(MEMORY);
        // SAFETY: the caller vouches for the memory.
        let handle = unsafe { extension.get_memory_win32_handle(&request) };
        let handle = handle.map_err(Error::vulkan("vkGetMemoryWin32HandleKHR"))?;
        // SAFETY: the application owns an exported NT handle.
        Ok(unsafe { Handle::from_raw_handle(handle as RawHandle) })
    }

    /// # Safety
    ///
    /// The device has the extensions, and made the semaphore to be exported as [`SEMAPHORE`]. This is its one export.
    pub(crate) unsafe fn semaphore(device: &Device, semaphore: vk::Semaphore) -> Result<Handle> {
        let extension = external_semaphore_win32::Device::new(
            device.shared_instance().raw_instance(),
            device.raw_device(),
        );
        let request =
            vk::SemaphoreGetWin32HandleInfoKHR::default().semaphore(semaphore).handle_type(SEMAPHORE);
        // SAFETY: the caller vouches for the semaphore.
        let handle = unsafe { extension.get_semaphore_win32_handle(&request) };
        let handle = handle.map_err(Error::vulkan("vkGetSemaphoreWin32HandleKHR"))?;
        // SAFETY: as for memory.
        Ok(unsafe { Handle::from_raw_handle(handle as RawHandle) })
    }
}
