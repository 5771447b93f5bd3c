//! [`SharedTexture`].

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use texref::Sampled;
use texref::bytemuck::Pod;
use texref::cudarc::driver::{CudaContext, CudaStream};
use texref::graphics::{Acquired, ExportedImage, ExternalImage, ExternalSemaphore, SharingError};
use texref::rules::{StoredAs, UsageFor};
use wgpu::{TextureDescriptor, TextureFormat, TextureUsages};

use crate::device::{self, CudaGpu};
use crate::error::{Error, Result};
use crate::format;
use crate::hand_over::HandOver;
use crate::shape::SharedShape;
use crate::vulkan::image::Image;
use crate::vulkan::semaphore::Timeline;
use crate::vulkan::{export, hal_device};

/// A texture of both wgpu and CUDA. wgpu has it, except while the guard of [`acquire`](Self::acquire) lives.
///
/// `Usage` is what CUDA may do with it, as for an array. It may be dropped while work of either API is queued, and
/// its `wgpu::Texture` stays usable afterwards.
///
/// The guard borrows this, so [`texture`](Self::texture) cannot be called meanwhile:
///
/// ```compile_fail,E0502
/// # use texref::prelude::*;
/// # fn frame(mut shared: texref_wgpu::SharedTexture<f32, D2>, stream: &std::sync::Arc<CudaStream>) {
/// let image = shared.acquire(stream);
/// let texture = shared.texture();
/// # }
/// ```
///
/// # What is not checked
///
/// wgpu's textures, views and bind groups are `Clone`, and borrow nothing. Work that you *submit* through one while CUDA
/// has the image cannot be refused: it races with CUDA's, and either may see stale texels. Record such work whenever you
/// like, and submit it after the guard is dropped.
pub struct SharedTexture<Texel, Shape, Usage = Sampled> {
    /// Locked only by `texture`, which ends the turn of a forgotten guard.
    image: Mutex<ExternalImage<Texel, Shape, Usage>>,
    hand_over: Arc<HandOver>,
    /// wgpu signals the odd values, and CUDA the even ones.
    next_signal: u64,
}

impl<T, S, U> SharedTexture<T, S, U> {
    /// Makes a texture of zeros with one level, which wgpu may use as `usage` says.
    ///
    /// To wgpu, `u8` and `i8` channels are normalized, as in `Rgba8Unorm`, and wider integers are not, as in `R16Uint`.
    /// For another format or more levels, use [`from_descriptor`](Self::from_descriptor).
    pub fn new(
        context: &Arc<CudaContext>,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        extent: S::Extent,
        usage: TextureUsages,
    ) -> Result<Self>
    where
        T: StoredAs<S, U> + Pod,
        S: SharedShape,
        U: UsageFor<S>,
    {
        let descriptor = TextureDescriptor {
            label: None,
            size: S::size_of(extent),
            mip_level_count: 1,
            sample_count: 1,
            dimension: S::DIMENSION,
            format: format::default_for(T::STORED).expect("every texel type has one"),
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        Self::from_descriptor(context, device, queue, &descriptor)
    }

    /// Makes a texture of zeros as [`wgpu::Device::create_texture`] does. The zeros are queued on CUDA's default stream.
    ///
    /// The format is any whose bytes are those of `T`, so `[u8; 4]` also takes `Rgba8UnormSrgb`, `Rgba8Uint` and
    /// `Bgra8Unorm`. With `Dyn`, it is any that reads as its value.
    ///
    /// # Errors
    ///
    /// If the device is not one that [`request_device`](crate::request_device) opened for this GPU, if either API cannot
    /// make the texture, or if it does not have the texel type `T` and the shape `S`.
    pub fn from_descriptor(
        context: &Arc<CudaContext>,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        descriptor: &TextureDescriptor<'_>,
    ) -> Result<Self>
    where
        T: StoredAs<S, U> + Pod,
        S: SharedShape,
        U: UsageFor<S>,
    {
        let gpu = CudaGpu::of(context)?;
        let format = device::vulkan_format(&device::check(&gpu, device, queue)?, descriptor.format)?;
        check_descriptor(device, descriptor)?;
        let extent = S::extent_of(descriptor.dimension, descriptor.size)?;

        // SAFETY: the device and the descriptor have been checked.
        let (image, texture) = unsafe { Image::with_texture(device, descriptor, format) }?;
        // SAFETY: as above.
        let timeline = Arc::new(unsafe { Timeline::new(device, export::SEMAPHORE) }?);
        // SAFETY: it was made for this one export.
        let memory = unsafe { export::memory(&hal_device(device), image.memory) }?;
        // SAFETY: as above.
        let semaphore = unsafe { export::semaphore(&hal_device(device), timeline.raw) }?;
        let exported = ExportedImage {
            device_uuid: gpu.uuid,
            format: format.as_raw(),
            extent,
            levels: descriptor.mip_level_count as usize,
            is_color_attachment: descriptor.usage.contains(TextureUsages::RENDER_ATTACHMENT),
            memory_size: image.memory_size,
            offset: 0,
            is_dedicated: true,
        };
        // SAFETY: it is a timeline, and each API's signal waits for the other's lower one.
        let semaphore = unsafe { ExternalSemaphore::import(context, semaphore, gpu.uuid) }?;
        // SAFETY: the image is as described, `HandOver` keeps Vulkan's side of each turn, and the first writes every texel.
        let imported = unsafe { ExternalImage::import(memory, &exported, semaphore) };
        let mut imported = imported.map_err(|error| in_wgpus_words(error, descriptor.format))?;

        let (device, queue) = (device.clone(), queue.clone());
        let hand_over = Arc::new(HandOver { image, semaphore: timeline, texture, queue, device });
        let wgpus_side = hand_over.clone();
        imported.on_release(move |value| wgpus_side.take_back(value));
        let mut shared = Self { image: Mutex::new(imported), hand_over, next_signal: 1 };
        shared.write_zeros(&context.default_stream())?;
        Ok(shared)
    }

    /// wgpu's handle. Work that is submitted from now on follows CUDA's.
    pub fn texture(&self) -> &wgpu::Texture {
        // This fails only during a graph's capture or after a fault, and the next `acquire` reports that.
        let _ = self.image.lock().unwrap_or_else(PoisonError::into_inner).release();
        &self.hand_over.texture
    }

    /// Takes the image for CUDA. Its uses, on any stream, follow all that wgpu's queue has been given; the host does not
    /// wait. Once the guard is dropped, wgpu's later submissions follow those uses.
    ///
    /// # Errors
    ///
    /// [`SharingError::Bgra`], [`Error::Destroyed`] and [`Error::DeviceLost`]. wgpu then keeps the image.
    pub fn acquire(&mut self, stream: &Arc<CudaStream>) -> Result<Acquired<'_, T, S, U>> {
        self.take_turn(|image, value| image.acquire(stream, value))
    }

    /// Like [`acquire`](Self::acquire) for a BGRA format, whose texels CUDA reads and writes with blue first.
    pub fn acquire_bgra(&mut self, stream: &Arc<CudaStream>) -> Result<Acquired<'_, T, S, U>> {
        self.take_turn(|image, value| image.acquire_bgra(stream, value))
    }

    fn take_turn<'a>(
        &'a mut self,
        acquire: impl FnOnce(&'a mut ExternalImage<T, S, U>, u64) -> texref::Result<Acquired<'a, T, S, U>>,
    ) -> Result<Acquired<'a, T, S, U>> {
        let (image, value) = (self.image.get_mut().unwrap_or_else(PoisonError::into_inner), self.next_signal);
        image.release()?;
        self.hand_over.give(value)?;
        self.next_signal += 2;
        Ok(acquire(image, value).inspect_err(|_| self.hand_over.take_back(value))?)
    }

    /// wgpu cannot clear a texture that it did not make.
    fn write_zeros(&mut self, stream: &Arc<CudaStream>) -> Result<()>
    where
        T: Pod,
    {
        let is_bgra = self.texture().format().remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        let mut image = if is_bgra { self.acquire_bgra(stream) } else { self.acquire(stream) }?;
        for level in 0..image.mip_chain().level_count() {
            image.level_mut(level)?.fill(stream, T::zeroed())?;
        }
        Ok(image.release()?)
    }
}

impl<T, S, U> fmt::Debug for SharedTexture<T, S, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedTexture").field(&self.image).finish()
    }
}

/// Refuses what wgpu would not make, since it checks no texture that it is handed, and what has no plain texels.
fn check_descriptor(device: &wgpu::Device, descriptor: &TextureDescriptor<'_>) -> Result<()> {
    let core = device.as_core().expect("a Vulkan device is wgpu-core's");
    let owned =
        descriptor.map_label_and_view_formats(|label| label.map(Into::into), |formats| formats.to_vec());
    core.validate_texture_descriptor(&owned).map_err(|error| Error::refused("texture", &error))?;
    let format = descriptor.format;
    if format.is_depth_stencil_format() || format.is_multi_planar_format() {
        Err(Error::UnknownFormat { format })
    } else if descriptor.sample_count > 1 {
        Err(Error::NotShareable { property: "multisampled", fix: "share the target that it resolves to" })
    } else if descriptor.usage.contains(TextureUsages::TRANSIENT_ATTACHMENT) {
        Err(Error::NotShareable { property: "transient", fix: "remove the usage `TRANSIENT_ATTACHMENT`" })
    } else {
        Ok(())
    }
}

/// Names a format as the program did, and not by Vulkan's number.
fn in_wgpus_words(error: texref::Error, format: TextureFormat) -> Error {
    match error {
        texref::Error::Sharing(SharingError::UnknownFormat { .. }) => Error::UnknownFormat { format },
        error => error.into(),
    }
}
