//! Launches a resampling.

use cudarc::driver::LaunchConfig;
use texref_resample::job::{Job, Weights};
use texref_resample::launch::{BATCH, COLUMNS, Item, Parameters, ROWS, VOLUME_ROWS};
use texref_resample::resize::BAND;
use texref_resample::variant::{Depth, Store, Variant};
use texref_types::device::{DeviceTarget, Reach};

use super::maps::Geometry;
use super::plan::{Plan, Settings, Target, Work, sampled_as, texel_size};
use super::sources::{OnDevice, OneSource, Sources, common_size};
use crate::copy::builtin::program::Program;
use crate::error::Result;
use crate::error::resample::ResampleError;
use crate::kernel::argument::address_of;
use crate::kernel::launch::{Argument, Launch};
use crate::plan::linear::Offset;

pub(super) fn resample<'a>(
    launch: Launch<'a>,
    settings: &Settings,
    (geometry, map): (Geometry, Argument<'a>),
    Sources { all, is_batch }: Sources<OnDevice<'a>>,
    given: Target<'_>,
    (target, written): (DeviceTarget, &Argument<'a>),
) -> Result<()> {
    let size = common_size(all.iter().map(|source| source.first().0.size().map(|length| length as u32)))?;
    let (axes, address) = (given.extent.len(), all[0].first().1.sampler.address);
    let plan @ Plan { job, .. } =
        settings.plan(geometry, (size, address), is_batch.then_some(all.len()), given)?;
    let (store, target, steps) = layout(&job, settings, axes, target)?;

    let (mut arguments, mut items) = (Vec::with_capacity(3 * all.len()), Vec::with_capacity(all.len()));
    for source in &all {
        let mut item: Item = bytemuck::Zeroable::zeroed();
        let mut read = |plane: usize, &OnDevice(storage, declared): &OnDevice<'a>, blends| -> Result<u32> {
            let texture = Argument::texture(
                &launch,
                storage,
                &sampled_as(declared, blends, plan.clamps),
                Offset::Ignored,
            )?;
            let flags = texture.device.offset;
            item.handles[plane] = texture.device.handle;
            arguments.push(texture);
            Ok(flags)
        };
        let flags = match source {
            OneSource::Texture(texture, _) => read(0, texture, plan.blends)?,
            OneSource::Frame(planes, color) => {
                planes
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, plane)| read(index, plane, true).map(drop))?;
                item.color = *color;
                0
            }
        };
        item.flags = flags | if settings.encodes(source.is_decoded(), &job) { Item::ENCODES_SRGB } else { 0 };
        items.push(item);
    }

    let (texel_size, span) = (texel_size(&all[0].first().1, size), span(&job));
    let program = program(&plan, matches!(all[0], OneSource::Frame(..)));
    let has_srgb = items.iter().any(|item| item.flags & Item::ENCODES_SRGB != 0);
    let variant = Variant::new(&job, plan.depth, store, has_srgb);
    for (first_z, items) in (0..).step_by(BATCH).zip(items.chunks(BATCH)) {
        let parameters = Parameters { job, texel_size, first_z, span, map: map.device.handle, target, steps };
        let mut batch: [Item; BATCH] = bytemuck::Zeroable::zeroed();
        batch[..items.len()].copy_from_slice(items);
        let depth = if plan.depth == Depth::Batch { items.len() as u32 } else { job.extent[2] };
        let (config, parameters) =
            (config(&plan, program, span, depth), &mut [address_of(&parameters), address_of(&batch)]);
        // SAFETY: those are the program's parameters, and the variant is that of this job, its sources and its target.
        // The plan has checked the target's extent and the map's length, and every handle and address is of memory
        // that is in use on this stream.
        unsafe { launch.queue_built_in(program, variant, config, parameters) }?;
    }
    launch.finish(arguments.iter().chain([&map, written]))
}

/// How a pixel is stored, the target with the pitches of its rows and its z, and the steps of its channels.
fn layout(
    job: &Job,
    settings: &Settings,
    axes: usize,
    mut target: DeviceTarget,
) -> Result<(Store, DeviceTarget, [u64; 2])> {
    let (size, channels) = (job.channel.size() as u64, u64::from(job.channels));
    let (store, steps) = match target.reach {
        Reach::Surface | Reach::Layers if settings.is_planar => {
            return Err(ResampleError::PlanesInArray.into());
        }
        Reach::Layers if axes == 2 => return Err(ResampleError::RowsAsLayers.into()),
        Reach::Layers => (Store::Layers, [0; 2]),
        Reach::Surface => (if axes == 3 { Store::Volume } else { Store::Surface }, [0; 2]),
        _ if settings.is_planar && settings.rank() == 3 => {
            (Store::Apart, [size, target.pitches[1] * u64::from(job.extent[2])])
        }
        _ if settings.is_planar => {
            let plane = target.pitches[1];
            target.pitches[1] *= channels;
            (Store::Apart, [size, plane])
        }
        Reach::Aligned if channels != 3 => (Store::Whole, [0; 2]),
        _ => (Store::Apart, [size * channels, size]),
    };
    Ok((store, target, steps))
}

/// As many pixels as one round of a block's columns covers, or else one. The kernel relies on that.
fn span(job: &Job) -> u32 {
    let footprint = job.weights.taps() as f32 * job.stretch[0][0] + 2.0;
    (((COLUMNS as f32 - footprint) / job.matrix[0][0]) as u32).saturating_add(1).min(COLUMNS)
}

fn program(plan: &Plan, is_frames: bool) -> Program {
    use Program::*;

    let [flat, frames, volume] = match plan.work {
        // A frame has several channels, and so no gradient.
        Work::Differentiate => [FlatGradients, FlatGradients, VolumeGradients],
        Work::Resize => [FlatResize, FramesResize, VolumeResize],
        Work::Sample if plan.job.weights == Weights::Hardware => [Flat, Frames, Volume],
        Work::Sample => [FlatTaps, FramesTaps, VolumeTaps],
    };
    match plan.depth {
        Depth::Slices => volume,
        _ if is_frames => frames,
        _ => flat,
    }
}

fn config(plan: &Plan, program: Program, span: u32, depth: u32) -> LaunchConfig {
    let rows = match program {
        Program::Flat | Program::Frames => ROWS as u32,
        Program::Volume => VOLUME_ROWS as u32,
        _ => 1,
    };
    // A block's threads, and the pixels that it covers.
    let (block_dim, [x, y, z]) = match (plan.work, plan.depth) {
        (Work::Resize, _) => ((COLUMNS, 1, 1), [span, BAND as u32, 1]),
        (_, Depth::Slices) => ((32, 1, 4), [32, rows, 4]),
        _ => ((64, 2, 1), [64, 2 * rows, 1]),
    };
    let [width, height, _] = plan.job.extent;
    LaunchConfig {
        grid_dim: (width.div_ceil(x), height.div_ceil(y), depth.div_ceil(z)),
        block_dim,
        shared_mem_bytes: 0,
    }
}

#[cfg(test)]
mod tests {
    use texref_resample::resize::Footprint;
    use texref_types::{AddressMode, FilterMode, ShapeKind};

    use super::super::filters::AnyFilter;
    use super::super::maps::Resize;
    use super::*;

    #[test]
    fn a_span_of_several_pixels_takes_one_round() -> Result<()> {
        let length = || fastrand::u32(1..=1 << fastrand::u32(..18));
        for weights in [Weights::Tent, Weights::CatmullRom].repeat(1000) {
            let (source, target) = (length(), length());
            let filter = Some(AnyFilter { weights, blends: false });
            let settings = Settings { filter, ..Settings::new(ShapeKind::D2, 1, FilterMode::Point) };
            let given =
                Target { extent: &[target as usize, 1], element: (texref_resample::job::Channel::F32, 1) };
            let Plan { job, .. } = settings.plan(
                Geometry::Resize(Resize::Stretch),
                ([source, 1, 1], [AddressMode::Clamp; 3]),
                None,
                given,
            )?;
            let (span, texels) = (span(&job), |x: u32| Footprint::new(&job, 0, x).texels);
            let fits = |first: u32| texels(first + span - 1)[1] - texels(first)[0] <= COLUMNS;
            assert!(span == 1 || (0..target).step_by(span as usize).all(fits), "{source} to {target}");
        }
        Ok(())
    }
}
