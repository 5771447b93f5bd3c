//! Times a 4K frame that a kernel draws and wgpu then reads: shared, and through host memory.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/gpu/kernels.rs"]
mod kernels;
#[path = "../tests/gpu/textures.rs"]
mod textures;

use std::time::{Duration, Instant};

use texref::launch::covering;
use texref::prelude::*;
use texref::storage::MipLevel;
use texref_wgpu::{Result, SharedTexture};

use self::kernels::{Kernels, painted};

const EXTENT: [usize; 2] = [3840, 2160];
const ROUNDS: usize = 7;

/// wgpu's use of a frame. It reads one row, so that the time is that of the hand-over.
struct Reader {
    device: wgpu::Device,
    row: wgpu::Texture,
}

impl Reader {
    fn read(&self, frame: &wgpu::Texture) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(frame.as_image_copy(), self.row.as_image_copy(), self.row.size());
        self.device.queue().submit([encoder.finish()]);
    }

    fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
    }

    /// The median time of a frame, if the host waits after each `in_flight` of them.
    fn time(&self, frames: u8, in_flight: u8, mut frame: impl FnMut(u8) -> Result<()>) -> Result<Duration> {
        let mut rounds = [Duration::ZERO; ROUNDS];
        for round in &mut rounds {
            let start = Instant::now();
            for number in 1..=frames {
                frame(number)?;
                if number % in_flight == 0 {
                    self.wait();
                }
            }
            *round = start.elapsed() / frames.into();
            assert!(textures::read(&self.device, &self.row, 0) == painted([EXTENT[0], 1], frames));
        }
        rounds.sort();
        Ok(rounds[ROUNDS / 2])
    }
}

fn main() -> Result<()> {
    let ctx = texref::context(0)?;
    let adapter = pollster::block_on(texref_wgpu::request_adapter(&ctx, &wgpu::Instance::default()))?;
    let (device, queue) = texref_wgpu::request_device(&ctx, &adapter, &Default::default())?;
    let (stream, kernels) = (&ctx.new_stream()?, Kernels::load(&ctx)?);
    let rows = |count| textures::descriptor(wgpu::TextureFormat::Rgba8Unorm, [EXTENT[0] as u32, count, 1]);
    let reader = Reader { row: device.create_texture(&rows(1)), device: device.clone() };
    let paint = |image: &mut MipLevel<[u8; 4], D2, LoadStore>, number: u8| {
        // SAFETY: each thread writes its own texel.
        unsafe { kernels.paint(stream, covering(EXTENT), image, number.into()) }
    };

    let mut shared = SharedTexture::from_descriptor(&ctx, &device, &queue, &rows(EXTENT[1] as u32))?;
    let mut share = |number| {
        paint(&mut shared.acquire(stream)?, number)?;
        reader.read(shared.texture());
        Ok(())
    };
    let shared_times = [reader.time(100, 1, &mut share)?, reader.time(100, 10, &mut share)?];

    let (mut array, texture) =
        (CudaArray::zeros(stream, EXTENT)?, device.create_texture(&rows(EXTENT[1] as u32)));
    let (mut pageable, mut pinned) =
        (vec![[0; 4]; EXTENT[0] * EXTENT[1]], PinnedBuffer::zeros(&ctx, EXTENT[0] * EXTENT[1])?);
    let mut through = |host: &mut [[u8; 4]]| -> Result<_> {
        let mut copy = |number| {
            paint(&mut array, number)?;
            array.copy_to(stream, host)?;
            textures::write(&queue, &texture, 0, host.as_flattened());
            reader.read(&texture);
            Ok(())
        };
        Ok([reader.time(10, 1, &mut copy)?, reader.time(10, 10, &mut copy)?])
    };

    println!("{}: µs for a frame of {} × {} RGBA8", ctx.name()?, EXTENT[0], EXTENT[1]);
    println!("{:<24}{:>22}{:>22}", "", "waiting for each", "10 in flight");
    for (name, times) in [
        ("shared", shared_times),
        ("through a Vec", through(&mut pageable)?),
        ("through pinned memory", through(&mut pinned)?),
    ] {
        let cell = |index: usize| {
            format!(
                "{} ({:.1}×)",
                times[index].as_micros(),
                times[index].div_duration_f64(shared_times[index])
            )
        };
        println!("{name:<24}{:>22}{:>22}", cell(0), cell(1));
    }
    Ok(())
}
