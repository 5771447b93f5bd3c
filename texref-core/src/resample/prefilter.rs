//! Runs the B-spline's prefilter: one pass along each blended axis, each from a texture to new floats.

#![allow(clippy::needless_range_loop, reason = "one lane or channel index runs through several arrays")]

use std::array::from_fn;
use std::sync::Arc;

use cudarc::driver::{CudaStream, LaunchConfig};
use multiversion::multiversion;
use texref_resample::job::Source;
use texref_resample::launch::{Item, Pass};
use texref_resample::prefilter::{Extension, Line, SEGMENT};
use texref_resample::variant::{Depth, Variant};
use texref_types::lanes::{lanes, result_bits};
use texref_types::{AddressMode, Descriptor, Format, LoadStore, Sampler, Size, Usage};

use super::host_sampler::{HostItem, HostSampler, Room, Texels, for_each};
use super::plan::{depth_of, sampled_as, texel_size};
use crate::copy::builtin::program::Program;
use crate::error::Result;
use crate::kernel::argument::address_of;
use crate::kernel::launch::{Argument, Launch};
use crate::memory::allocation::Allocation;
use crate::plan::extent::{self, ArrayPlan};
use crate::plan::linear::Offset;
use crate::plan::zeroed::try_zeroed;
use crate::sync::stream::Stream;
use crate::twin::unit::fetches::{Fetches, WIDE};
use crate::twin::unit::runs::border_value;
use crate::twin::unit::state::TextureUnit;
use crate::view::storage::ErasedStorage;

/// The texture of the coefficients of those samples. Its border is what theirs reads as.
pub(super) fn descriptor(samples: &Descriptor, floats: Format) -> Descriptor {
    let mut sampler = Sampler::DEFAULT;
    (sampler.coords, sampler.address) = (samples.sampler.coords, samples.sampler.address);
    sampler.border_color = border_value(samples);
    Descriptor::new(floats, samples.shape, sampler)
}

/// The descriptor is that of the coefficients.
fn line(descriptor: &Descriptor, size: Size, axis: usize) -> Line {
    let extension = match descriptor.sampler.address[axis] {
        AddressMode::Clamp | AddressMode::Mirror => Extension::Mirrored,
        AddressMode::Wrap => Extension::Repeated,
        AddressMode::Border => Extension::Inverted,
    };
    Line { length: size[axis] as i32, extension, border: descriptor.sampler.border_color.map(f32::from_bits) }
}

pub(super) fn on_gpu(
    stream: &Arc<CudaStream>,
    storage: ErasedStorage<'_>,
    samples: Descriptor,
    coefficients: Descriptor,
) -> Result<Allocation> {
    let Descriptor { format, shape, .. } = coefficients;
    let plan = ArrayPlan { format, shape, size: storage.size(), usage: LoadStore::FLAGS, levels: None };
    let new = || Allocation::array(Stream::new(stream)?, &plan);
    let (mut latest, mut spare) = (new()?, new()?);
    pass(stream, storage, samples, line(&coefficients, plan.size, 0), 0, &latest)?;
    for axis in 1..shape.rank() {
        let line = line(&coefficients, plan.size, axis);
        pass(stream, ErasedStorage::first_level(&latest), coefficients, line, axis, &spare)?;
        (latest, spare) = (spare, latest);
    }
    Ok(latest)
}

fn pass(
    stream: &Arc<CudaStream>,
    storage: ErasedStorage<'_>,
    descriptor: Descriptor,
    line: Line,
    axis: usize,
    array: &Allocation,
) -> Result<()> {
    let (launch, size) = (Launch::built_in(stream)?, array.size.map(|length| length as u32));
    let source = Argument::texture(&launch, storage, &sampled_as(descriptor, false, false), Offset::Ignored)?;
    let written = Argument::surface(&launch, ErasedStorage::first_level(array))?;
    let item = Item {
        handles: [source.device.handle, 0, 0],
        flags: source.device.offset,
        ..bytemuck::Zeroable::zeroed()
    };
    let (texel_size, target) = (texel_size(&descriptor, size), written.device.handle);
    let pass = Pass { item, texel_size, size, axis: axis as u32, line, target };
    let depth = depth_of(descriptor.shape);
    let variant = Variant::of_prefilter(depth, array.format.channels() as u8);
    // A warp's lines lie side by side.
    let block = if axis == 0 { [1, 128, 1] } else { [32, 4, 1] };
    let grid =
        from_fn(|other| size[other].div_ceil(block[other] * if other == axis { SEGMENT as u32 } else { 1 }));
    let config = LaunchConfig { grid_dim: grid.into(), block_dim: block.into(), shared_mem_bytes: 0 };
    let program = if depth == Depth::Slices { Program::VolumePrefilter } else { Program::FlatPrefilter };
    // SAFETY: that is the program's parameter, and the variant has the shape and channels of the texture and the array.
    // Both have the pass's size, and are in use on this stream.
    unsafe { launch.queue_built_in(program, variant, config, &mut [address_of(&pass)]) }?;
    launch.finish([&source, &written])
}

pub(super) fn on_cpu(samples: &TextureUnit<'_>, coefficients: Descriptor) -> Result<TextureUnit<'static>> {
    let first = pass_on_cpu(samples, coefficients, 0)?;
    (1..coefficients.shape.rank()).try_fold(first, |before, axis| pass_on_cpu(&before, coefficients, axis))
}

fn pass_on_cpu(
    source: &TextureUnit<'_>,
    coefficients: Descriptor,
    axis: usize,
) -> Result<TextureUnit<'static>> {
    let (size @ [width, height, _], texel) = (source.size, coefficients.format.size());
    let mut bytes = try_zeroed::<u8>(extent::packed_bytes(size, texel)?, "prefilter_on_cpu")?;
    // A task has whole rows or slices: one for each lane along x, and otherwise those of a segment.
    let (rows, slices) = [(WIDE, 1), (SEGMENT, 1), (height * SEGMENT, SEGMENT)][axis];
    let slabs = bytes.chunks_mut(slices * height * width * texel).zip((0..).step_by(slices));
    let tasks = slabs.flat_map(|(slab, z)| {
        slab.chunks_mut(rows * width * texel).zip((0..).step_by(rows)).map(move |(part, y)| (part, [y, z]))
    });

    let item = HostItem::Texture(Texels::new(source, sampled_as(source.descriptor, false, false)));
    let (line, is_layered) = (line(&coefficients, size, axis), depth_of(coefficients.shape) == Depth::Layers);
    let work = |room: &mut Box<Room>, (part, [y, z]): (&mut [u8], [usize; 2])| {
        let source = HostSampler { item: &item, layer: if is_layered { z as u32 } else { 0 }, room };
        fill(&source, line, axis, ([y, z], size, texel), part);
    };
    for_each(tasks.collect(), || Box::new(Room::new(Fetches::new())), work, 1);
    TextureUnit::new(coefficients, size, vec![bytes.into()])
}

/// Fills the part of the coefficients that starts at that y and z.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+f16c"))]
fn fill(
    source: &HostSampler<'_>,
    line: Line,
    axis: usize,
    place: ([usize; 2], Size, usize),
    part: &mut [u8],
) {
    let ([top, z], size @ [width, height, _], texel) = place;
    let (across, x_step) = if axis == 0 { (1, SEGMENT) } else { (0, WIDE) };
    for y in if axis == 2 { 0..height } else { top..top + 1 } {
        for x in (0..width).step_by(x_step) {
            let first = [x, y, z];
            let mut positions = first.map(|index| [index as f32 + 0.5; WIDE]);
            positions[across] = lanes(|l| (first[across] + l) as f32 + 0.5);
            let segment = line.segment::<WIDE>(first[axis] as i32, |index| {
                let mut positions = positions;
                positions[axis] = [index as f32 + 0.5; WIDE];
                source.sample(&positions)
            });
            let (steps, start) = ([1, width, width * height], x + (y - top) * width);
            for (offset, values) in segment.iter().enumerate().take(size[axis] - first[axis]) {
                for l in 0..WIDE.min(size[across] - first[across]) {
                    let bytes =
                        &mut part[(start + offset * steps[axis] + l * steps[across]) * texel..][..texel];
                    for (bytes, channel) in bytes.as_chunks_mut().0.iter_mut().zip(values) {
                        *bytes = result_bits(channel[l]).to_le_bytes();
                    }
                }
            }
        }
    }
}
