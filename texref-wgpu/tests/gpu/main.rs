//! Sharing with wgpu, Vulkan and OpenGL. Each test needs an NVIDIA GPU with those drivers, and Vulkan's validation layer.
#![cfg(target_os = "linux")]

mod frames;
mod kernels;
mod layouts;
mod opengl;
mod refusals;
mod textures;
mod validation;
mod vulkan;

use std::sync::Arc;

use texref::prelude::*;
use texref::rules::{StoredAs, UsageFor};
use texref_wgpu::{Result, SharedShape, SharedTexture};

use self::kernels::Kernels;
use self::validation::Validation;

struct Gpu {
    ctx: Arc<CudaContext>,
    stream: Arc<CudaStream>,
    kernels: Kernels,
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    fn share<T: StoredAs<S, U> + texref::bytemuck::Pod, S: SharedShape, U: UsageFor<S>>(
        &self,
        descriptor: &wgpu::TextureDescriptor<'_>,
    ) -> Result<SharedTexture<T, S, U>> {
        SharedTexture::from_descriptor(&self.ctx, &self.device, &self.queue, descriptor)
    }

    fn hold(&self, stream: &Arc<CudaStream>, milliseconds: u32) -> texref::Result<()> {
        let one_thread = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (1, 1, 1), shared_mem_bytes: 0 };
        // SAFETY: it touches no memory.
        unsafe { self.kernels.hold(stream, one_thread, milliseconds) }
    }
}

/// Runs a test, and asserts that the validation layer has nothing to say, even as the device is destroyed.
fn validated(test: impl FnOnce(&Gpu) -> Result<()>) -> Result<()> {
    let (validation, ctx) = (Validation::start(), texref::context(0)?);
    let adapter = pollster::block_on(texref_wgpu::request_adapter(&ctx, &validation.instance))?;
    let required_features =
        wgpu::Features::TEXTURE_COMPRESSION_BC | wgpu::Features::TEXTURE_FORMAT_16BIT_NORM;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = texref_wgpu::request_device(&ctx, &adapter, &descriptor)?;
    validation.assert_is_active(&device);
    test(&Gpu { stream: ctx.new_stream()?, kernels: Kernels::load(&ctx)?, ctx, adapter, device, queue })?;
    validation.assert_is_silent();
    Ok(())
}

fn random_bytes(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::fill(&mut bytes);
    bytes
}
