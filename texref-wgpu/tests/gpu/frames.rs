//! Frames that pass between CUDA and wgpu.

use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use texref::bytemuck::{cast_slice, pod_read_unaligned};
use texref::launch::covering;
use texref::prelude::*;
use texref::storage::MipLevel;
use texref_wgpu::{Result, SharedTexture};
use wgpu::{TextureFormat, TextureUsages};

use crate::kernels::painted;
use crate::{Gpu, random_bytes, textures, validated};

const EXTENT: [usize; 2] = [1001, 563];

/// wgpu's side of a game in which each API checks every texel of the other's turn.
struct WgpuPlayer {
    pipelines: [wgpu::ComputePipeline; 2],
    groups: [wgpu::BindGroup; 2],
    counts: wgpu::Texture,
    device: wgpu::Device,
}

impl WgpuPlayer {
    fn new(device: &wgpu::Device, image: &wgpu::Texture) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("turns.wgsl"));
        let pipelines = ["take_turn", "count"].map(|name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let counts = device.create_texture(&wgpu::TextureDescriptor {
            usage: TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC,
            ..textures::descriptor(TextureFormat::R32Uint, [2, 1, 1])
        });
        let usage = wgpu::BufferUsages::STORAGE;
        let stale = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        let views = [image, &counts].map(|texture| texture.create_view(&Default::default()));
        let resources =
            views.iter().map(wgpu::BindingResource::TextureView).chain([stale.as_entire_binding()]);
        let entries = Vec::from_iter(
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        );
        let groups = [0, 1].map(|index| {
            let layout = &pipelines[index].get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries[index..],
            })
        });
        Self { pipelines, groups, counts, device: device.clone() }
    }

    fn take_turn(&self) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, [x, y]) in
            [EXTENT.map(|length| length.div_ceil(16) as u32), [1, 1]].into_iter().enumerate()
        {
            pass.set_pipeline(&self.pipelines[index]);
            pass.set_bind_group(0, &self.groups[index], &[]);
            pass.dispatch_workgroups(x, y, 1);
        }
        drop(pass);
        self.device.queue().submit([encoder.finish()]);
    }

    /// Waits for its stale texels and its turns.
    fn counts(&self) -> [u32; 2] {
        pod_read_unaligned(&textures::read(&self.device, &self.counts, 0))
    }
}

/// CUDA's side, which takes the even turns on two streams that do not acquire the image.
struct CudaPlayer {
    streams: [std::sync::Arc<CudaStream>; 2],
    stale: [CudaSlice<u32>; 2],
    frame: u32,
}

impl CudaPlayer {
    fn take_turn(&mut self, gpu: &Gpu, image: &mut MipLevel<u32, D2, LoadStore>) -> Result<()> {
        let (stream, stale) =
            (&self.streams[self.frame as usize % 2], &mut self.stale[self.frame as usize % 2]);
        // SAFETY: each thread touches its own texel, and counts atomically.
        unsafe { gpu.kernels.take_turn(stream, covering(EXTENT), image, 2 * self.frame, stale) }?;
        self.frame += 1;
        Ok(())
    }

    fn stale(&self) -> Result<u32> {
        let [even, odd] = [0, 1].map(|index| self.streams[index].clone_dtoh(&self.stale[index]));
        Ok(even?[0].saturating_add(odd?[0]))
    }
}

struct Game<'a> {
    gpu: &'a Gpu,
    shared: SharedTexture<u32, D2, LoadStore>,
    cuda: CudaPlayer,
    wgpu: WgpuPlayer,
}

impl<'a> Game<'a> {
    fn new(gpu: &'a Gpu) -> Result<Self> {
        let shared =
            SharedTexture::new(&gpu.ctx, &gpu.device, &gpu.queue, EXTENT, TextureUsages::STORAGE_BINDING)?;
        let streams = [gpu.ctx.new_stream()?, gpu.ctx.new_stream()?];
        let cuda =
            CudaPlayer { stale: [streams[0].alloc_zeros(1)?, streams[1].alloc_zeros(1)?], streams, frame: 0 };
        Ok(Self { gpu, wgpu: WgpuPlayer::new(&gpu.device, shared.texture()), shared, cuda })
    }

    fn play(&mut self, frames: u32) -> Result<()> {
        for _ in 0..frames {
            self.cuda.take_turn(self.gpu, &mut self.shared.acquire(&self.gpu.stream)?)?;
            self.wgpu.take_turn();
        }
        Ok(())
    }

    /// Waits for the stale texels that CUDA and wgpu have seen.
    fn stale(&self) -> Result<[u32; 2]> {
        let [stale, frames] = self.wgpu.counts();
        assert_eq!(frames, self.cuda.frame);
        let stale = [self.cuda.stale()?, stale];
        println!("{frames} frames: CUDA saw {} stale texels, and wgpu {}", stale[0], stale[1]);
        Ok(stale)
    }
}

#[test]
#[ignore = "needs a GPU"]
fn ten_thousand_frames_alternate_with_no_stale_texel() -> Result<()> {
    validated(|gpu| {
        let mut game = Game::new(gpu)?;
        game.play(10_000)?;
        assert_eq!(game.stale()?, [0, 0]);
        Ok(())
    })
}

/// wgpu's work is submitted while CUDA keeps the image, so nothing orders the two.
#[test]
#[ignore = "needs a GPU"]
fn without_the_semaphore_the_same_frames_are_stale() -> Result<()> {
    validated(|gpu| {
        let mut game = Game::new(gpu)?;
        let mut image = game.shared.acquire(&gpu.stream)?;
        for _ in 0..1000 {
            game.cuda.take_turn(gpu, &mut image)?;
            game.wgpu.take_turn();
        }
        drop(image);
        assert_ne!(game.stale()?, [0, 0]);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn the_host_queues_frames_while_the_gpu_is_held_back() -> Result<()> {
    validated(|gpu| {
        let (mut game, hold) = (Game::new(gpu)?, Duration::from_millis(500));
        game.play(2)?;
        let start = Instant::now();
        gpu.hold(&gpu.stream, hold.as_millis() as u32)?;
        game.play(10)?;
        let queued = start.elapsed();
        assert_eq!(game.wgpu.counts(), [0, 12]);
        println!("10 frames were queued after {queued:.1?}, and done after {:.1?}", start.elapsed());
        assert!(queued < hold / 2 && start.elapsed() >= hold);
        assert_eq!(game.stale()?, [0, 0]);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn another_threads_submissions_take_no_signal_early() -> Result<()> {
    validated(|gpu| {
        let (mut game, is_over) = (Game::new(gpu)?, AtomicBool::new(false));
        thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    gpu.queue.submit([]);
                    thread::sleep(Duration::from_micros(50));
                }
            });
            let played = game.play(300);
            is_over.store(true, Ordering::Relaxed);
            played
        })?;
        assert_eq!(game.stale()?, [0, 0]);
        Ok(())
    })
}

fn canvas(gpu: &Gpu, levels: u32) -> Result<SharedTexture<[u8; 4], D2, LoadStore>> {
    let descriptor = textures::descriptor(TextureFormat::Rgba8Unorm, [EXTENT[0] as u32, EXTENT[1] as u32, 1]);
    let usage = descriptor.usage | TextureUsages::RENDER_ATTACHMENT;
    gpu.share(&wgpu::TextureDescriptor { usage, mip_level_count: levels, ..descriptor })
}

fn paint_late(gpu: &Gpu, image: &mut MipLevel<[u8; 4], D2, LoadStore>, frame: u8) -> Result<()> {
    let stream = gpu.ctx.new_stream()?;
    gpu.hold(&stream, 20)?;
    // SAFETY: each thread writes its own texel.
    Ok(unsafe { gpu.kernels.paint(&stream, covering(EXTENT), image, frame.into()) }?)
}

fn clear(gpu: &Gpu, texture: &wgpu::Texture, color: wgpu::Color, store: wgpu::StoreOp) {
    let (view, ops) = (
        &texture.create_view(&Default::default()),
        wgpu::Operations { load: wgpu::LoadOp::Clear(color), store },
    );
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() }));
    gpu.queue.submit([encoder.finish()]);
}

/// A GPU may keep a cleared target in a form that only its graphics units read.
#[test]
#[ignore = "needs a GPU"]
fn cuda_reads_what_a_render_pass_clears_and_overwrites_what_it_discards() -> Result<()> {
    validated(|gpu| {
        let mut shared = canvas(gpu, 1)?;
        for (color, texel) in [(wgpu::Color::GREEN, [0, 255, 0, 255]), (wgpu::Color::TRANSPARENT, [0; 4])] {
            clear(gpu, shared.texture(), color, wgpu::StoreOp::Store);
            assert!(shared.acquire(&gpu.stream)?.to_vec(&gpu.stream)?.iter().all(|&read| read == texel));
            clear(gpu, shared.texture(), color, wgpu::StoreOp::Discard);
            paint_late(gpu, &mut shared.acquire(&gpu.stream)?, 7)?;
            assert!(textures::read(&gpu.device, shared.texture(), 0) == painted(EXTENT, 7));
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_forgotten_guard_hangs_nothing_and_the_texture_outlives_the_sharing() -> Result<()> {
    validated(|gpu| {
        let mut shared = canvas(gpu, 1)?;
        let paint_and_forget = |shared: &mut SharedTexture<_, _, _>, frame| {
            let mut image = shared.acquire(&gpu.stream)?;
            paint_late(gpu, &mut image, frame).map(|()| mem::forget(image))
        };
        paint_and_forget(&mut shared, 1)?;
        gpu.queue.submit([]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        paint_and_forget(&mut shared, 2)?;
        let texture = shared.texture().clone();
        assert!(textures::read(&gpu.device, &texture, 0) == painted(EXTENT, 2));
        paint_and_forget(&mut shared, 3)?;
        drop(shared);
        assert!(textures::read(&gpu.device, &texture, 0) == painted(EXTENT, 3));
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn cuda_samples_each_level_that_wgpu_writes_and_generates_them_for_it() -> Result<()> {
    validated(|gpu| {
        let (mut shared, stream) = (canvas(gpu, 10)?, &gpu.stream);
        for level in 0..10 {
            let extent = EXTENT.map(|length| length >> level);
            let bytes = random_bytes(4 * extent[0] * extent[1]);
            textures::write(&gpu.queue, shared.texture(), level, &bytes);
            let (image, mut read) =
                (shared.acquire(stream)?, CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, extent)?);
            // SAFETY: each thread writes its own texel.
            unsafe {
                gpu.kernels.read_level(stream, covering(extent), image.mip_chain(), level as f32, &mut read)
            }?;
            assert!(read.to_vec(stream)?.as_flattened() == bytes, "level {level}");
        }
        let mut own = CudaMipmappedArray::<[u8; 4], D2>::zeros(stream, EXTENT, 10)?;
        let mut image = shared.acquire(stream)?;
        own.level_mut(0)?.copy_from(stream, &image)?;
        own.generate_mipmaps(stream).and(image.generate_mipmaps(stream)).and(image.release())?;
        for level in 0..10 {
            let expected = own.level(level as usize)?.to_vec(stream)?;
            assert!(
                textures::read(&gpu.device, shared.texture(), level) == cast_slice::<_, u8>(&expected),
                "level {level}"
            );
        }
        Ok(())
    })
}

/// As when a window is resized.
#[test]
#[ignore = "needs a GPU"]
fn textures_that_are_dropped_in_use_leave_no_memory_or_descriptor_behind() -> Result<()> {
    validated(|gpu| {
        let held_after = |textures| -> Result<_> {
            for _ in 0..textures {
                let mut shared = canvas(gpu, 1)?;
                shared.acquire(&gpu.stream)?.fill(&gpu.stream, [1; 4])?;
                clear(gpu, shared.texture(), wgpu::Color::RED, wgpu::StoreOp::Store);
            }
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            texref::release_caches(&gpu.ctx)?;
            Ok((std::fs::read_dir("/proc/self/fd").unwrap().count(), gpu.ctx.mem_get_info()?.0))
        };
        let ((descriptors, free), (descriptors_after, free_after)) = (held_after(2)?, held_after(40)?);
        println!(
            "{descriptors} descriptors and {free} free bytes, then {descriptors_after} and {free_after}"
        );
        assert_eq!(descriptors_after, descriptors);
        assert!(free.saturating_sub(free_after) < 10 * 4 * EXTENT[0] * EXTENT[1]);
        Ok(())
    })
}
