//! Resamples on the CPU, a row at a time.

#![allow(clippy::needless_range_loop, reason = "one lane or channel index runs through several arrays")]

use multiversion::multiversion;
use texref_resample::encode::{encode, fill_outside};
use texref_resample::field;
use texref_resample::job::Job;
use texref_resample::launch::Depth;
use texref_resample::resize::{Footprint, Pixel, columns};
use texref_resample::warp::{self, MapData, Pixels};
use texref_types::lanes::{Coordinates, Values, lanes};

use super::host_sampler::{HostItem, HostSampler, Room, Texels, for_each};
use super::maps::{Geometry, HostData, as_field};
use super::plan::{Plan, Settings, Target, Work, sampled_as};
use super::sources::{OnHost, OneSource, Sources, common_size};
use crate::error::Result;
use crate::twin::unit::fetches::{Fetches, WIDE};

/// The fewest pixels that are worth handing to another thread.
const LEAST_TASK: usize = 4096;

/// One row of the target: all of its channels, or a plane's row for each.
struct Row<'a> {
    y: u32,
    z: u32,
    planes: [&'a mut [u8]; 4],
}

/// What a task keeps from row to row.
struct Scratch {
    room: Room,
    /// For a resize, the columns of the row.
    columns: Vec<[f32; 4]>,
}

/// What all rows share.
struct Shared<'a> {
    plan: Plan,
    is_planar: bool,
    /// Each with whether it is encoded as sRGB.
    items: Vec<(HostItem<'a>, bool)>,
    list: &'a [f32],
    field: Option<HostItem<'a>>,
    /// For a resize, that of each pixel of a row.
    footprints: Vec<Footprint>,
}

pub(super) fn resample(
    settings: &Settings,
    (geometry, HostData { list, field }): (Geometry, HostData<'_>),
    Sources { all, is_batch }: Sources<OnHost<'_>>,
    given: Target<'_>,
    bytes: &mut [u8],
) -> Result<()> {
    let size = common_size(all.iter().map(|source| source.first().0.size.map(|length| length as u32)))?;
    let address = all[0].first().0.descriptor.sampler.address;
    let plan @ Plan { job, .. } =
        settings.plan(geometry, (size, address), is_batch.then_some(all.len()), given)?;
    let items = all.iter().map(|source| {
        let texels =
            |&OnHost(twin): &_, blends| Texels::new(twin, sampled_as(twin.descriptor, blends, plan.clamps));
        let item = match source {
            OneSource::Texture(texture, _) => HostItem::Texture(texels(texture, plan.blends)),
            OneSource::Frame(planes, color) => {
                HostItem::Frame(planes.iter().map(|plane| texels(plane, true)).collect(), *color)
            }
        };
        (item, settings.encodes(source.is_decoded(), &job))
    });
    let field = field.map(|twin| HostItem::Texture(Texels::new(twin, as_field(twin.descriptor))));
    let resized = if plan.work == Work::Resize { job.extent[0] } else { 0 };
    let footprints = (0..resized).map(|x| Footprint::new(&job, 0, x)).collect();
    let shared =
        Shared { plan, is_planar: settings.is_planar, items: items.collect(), list, field, footprints };

    let scratch = || Box::new(Scratch { room: Room::new(Fetches::new()), columns: Vec::new() });
    let cost = job.extent[0] as f32 * job.stretch.iter().map(|[stretch, _]| stretch).product::<f32>();
    let least = (LEAST_TASK / cost as usize).max(1);
    for_each(rows(&job, settings, bytes), scratch, |scratch, row| fill_row(&shared, scratch, row), least);
    Ok(())
}

fn rows<'a>(job: &Job, settings: &Settings, bytes: &'a mut [u8]) -> Vec<Row<'a>> {
    let ([width, height, depth], channels) =
        (job.extent.map(|length| length as usize), job.channels as usize);
    let row = |index: usize| Row {
        y: (index % height) as u32,
        z: (index / height) as u32,
        planes: Default::default(),
    };
    let mut rows = Vec::from_iter((0..height * depth).map(row));
    // The planes of one image follow each other, and those of a volume are whole volumes.
    let (planes, plane_rows) = match settings.is_planar {
        true if settings.rank() == 3 => (channels, height * depth),
        true => (channels, height),
        false => (1, height),
    };
    for (index, bytes) in bytes.chunks_exact_mut(width * job.channel.size() * channels / planes).enumerate() {
        let (plane, row) = (index / plane_rows, index % plane_rows);
        rows[plane / planes * plane_rows + row].planes[plane % planes] = bytes;
    }
    rows
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+f16c"))]
fn fill_row(shared: &Shared<'_>, scratch: &mut Scratch, Row { y, z, mut planes }: Row<'_>) {
    let Plan { job, work, depth, .. } = &shared.plan;
    let (item, is_srgb) = &shared.items[if *depth == Depth::Batch { z as usize } else { 0 }];
    let source =
        HostSampler { item, layer: if *depth == Depth::Layers { z } else { 0 }, room: &scratch.room };
    let is_shown = job.shows([job.window[0][0], y, z]);
    if *work == Work::Resize && is_shown {
        let deep = if *depth == Depth::Slices { Footprint::new(job, 2, z) } else { Footprint::layer(z) };
        sum_columns(&shared.footprints, &source, [Footprint::new(job, 1, y), deep], &mut scratch.columns);
    }

    for start in (0..job.extent[0]).step_by(WIDE) {
        let count = WIDE.min((job.extent[0] - start) as usize);
        let pixels = [lanes(|l| (start + l as u32).min(job.extent[0] - 1)), [y; WIDE], [z; WIDE]];
        let mut values = match (work, depth) {
            _ if !is_shown => [[0.0; WIDE]; 4],
            (Work::Resize, _) => sum_pixels(&shared.footprints, start as usize, count, &scratch.columns),
            (_, Depth::Slices) => warped::<3>(shared, &source, &pixels),
            _ => warped::<2>(shared, &source, &pixels),
        };
        fill_outside(job, &pixels, &mut values);
        let words = encode::<4, WIDE>(job, *is_srgb, values);
        let (size, channels) = (job.channel.size(), if shared.is_planar { 1 } else { job.channels as usize });
        for (plane, words) in
            planes.iter_mut().zip(words.chunks(channels)).filter(|(plane, _)| !plane.is_empty())
        {
            store(
                &mut plane[start as usize * size * channels..][..count * size * channels],
                size,
                &words[..channels],
            );
        }
    }
}

#[inline(always)]
fn warped<const RANK: usize>(
    shared: &Shared<'_>,
    source: &HostSampler<'_>,
    pixels: &Pixels<WIDE>,
) -> Values<WIDE> {
    let Plan { job, work, .. } = &shared.plan;
    let positions = &warp::positions::<RANK, WIDE>(job, &Map::<RANK> { shared, room: source.room }, pixels);
    match job.weights.taps() {
        _ if *work == Work::Differentiate => {
            warp::gradients::<RANK, WIDE>(job, job.weights, source, positions)
        }
        1 => warp::values::<RANK, 1, WIDE>(job, source, positions),
        2 => warp::values::<RANK, 2, WIDE>(job, source, positions),
        _ => warp::values::<RANK, 4, WIDE>(job, source, positions),
    }
}

struct Map<'a, const RANK: usize> {
    shared: &'a Shared<'a>,
    room: &'a Room,
}

impl<const RANK: usize> MapData<WIDE> for Map<'_, RANK> {
    #[inline(always)]
    fn listed(&self, [x, y, z]: &Pixels<WIDE>) -> Coordinates<WIDE> {
        let (job, mut points) = (&self.shared.plan.job, [[0.0; WIDE]; 3]);
        for l in 0..WIDE {
            let entry = &self.shared.list[job.entry::<RANK>([x[l], y[l], z[l]]) as usize * RANK..][..RANK];
            for axis in 0..RANK {
                points[axis][l] = entry[axis];
            }
        }
        points
    }

    #[inline(always)]
    fn shifts(&self, [x, y, z]: &Pixels<WIDE>) -> Coordinates<WIDE> {
        let (job, item) = (&self.shared.plan.job, self.shared.field.as_ref().expect("the job has a field"));
        let (texels, (centre, down)) =
            (HostSampler { item, layer: 0, room: self.room }, field::cell(job, 1, y[0]));
        let above = field::row::<RANK, WIDE>(job, &texels, x, centre, z[0]);
        field::blend(&above, &field::row::<RANK, WIDE>(job, &texels, x, centre + 1.0, z[0]), &[down; WIDE])
    }
}

/// The columns of a row, from the first that it needs on.
#[inline(always)]
fn sum_columns(
    footprints: &[Footprint],
    source: &HostSampler<'_>,
    others: [Footprint; 2],
    sums: &mut Vec<[f32; 4]>,
) {
    let (first, end) = (footprints[0].texels[0], footprints[footprints.len() - 1].texels[1]);
    sums.resize((end - first).next_multiple_of(WIDE as u32) as usize, [0.0; 4]);
    for (x, sums) in (first..).step_by(WIDE).zip(sums.as_chunks_mut::<WIDE>().0) {
        let [red, green, blue, alpha] = columns(source, x, &others);
        for l in 0..WIDE {
            sums[l] = [red[l], green[l], blue[l], alpha[l]];
        }
    }
}

#[inline(always)]
fn sum_pixels(footprints: &[Footprint], start: usize, count: usize, columns: &[[f32; 4]]) -> Values<WIDE> {
    let (first, mut values) = (footprints[0].texels[0], [[0.0; WIDE]; 4]);
    for (l, across) in (0..WIDE).zip(&footprints[start..][..count]) {
        let mut pixel = Pixel::default();
        for x in across.range() {
            pixel.add(across, x, columns[(x - first) as usize]);
        }
        [values[0][l], values[1][l], values[2][l], values[3][l]] = pixel.value();
    }
    values
}

/// Interleaves the low `size` bytes of each channel's words.
#[inline(always)]
fn store(bytes: &mut [u8], size: usize, words: &[[u32; WIDE]]) {
    macro_rules! layouts {
        ($($size:literal: $($channels:literal)*;)*) => {
            match (size, words.len()) {
                $($(($size, $channels) => interleave::<$size, $channels>(bytes, words),)*)*
                _ => unreachable!("the plan has checked the channels"),
            }
        };
    }
    layouts! {
        1: 1 2 3 4;
        2: 1 2 3 4;
        4: 1 2 3 4;
    }
}

#[inline(always)]
fn interleave<const SIZE: usize, const CHANNELS: usize>(bytes: &mut [u8], words: &[[u32; WIDE]]) {
    let (pixels, words) = (bytes.as_chunks_mut::<SIZE>().0.as_chunks_mut::<CHANNELS>().0, &words[..CHANNELS]);
    for (l, pixel) in (0..WIDE).zip(pixels) {
        for channel in 0..CHANNELS {
            pixel[channel].copy_from_slice(&words[channel][l].to_le_bytes()[..SIZE]);
        }
    }
}
