//! Resamples on the CPU, a band of rows at a time.

#![allow(clippy::needless_range_loop, reason = "one lane or channel index runs through several arrays")]

use multiversion::multiversion;
use texref_resample::encode::{encode, encode_srgb, fill_outside};
use texref_resample::field;
use texref_resample::job::Job;
use texref_resample::resize::{BAND, Band, Footprint, Mean};
use texref_resample::variant::Depth;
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

/// What a task keeps from band to band.
struct Scratch {
    room: Room,
    /// For a resize, the columns of the band, with a lane for each row.
    columns: Vec<Values<BAND>>,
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
    let least = (LEAST_TASK / BAND / cost as usize).max(1);
    let mut rows = rows(&job, settings, bytes);
    let bands = rows.chunks_mut(job.extent[1] as usize).flat_map(|image| image.chunks_mut(BAND));
    for_each(bands.collect(), scratch, |scratch, rows| fill_band(&shared, scratch, rows), least);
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
fn fill_band(shared: &Shared<'_>, scratch: &mut Scratch, rows: &mut [Row<'_>]) {
    let (Plan { job, work, depth, .. }, z) = (&shared.plan, rows[0].z);
    let (item, is_srgb) = &shared.items[if *depth == Depth::Batch { z as usize } else { 0 }];
    let source =
        HostSampler { item, layer: if *depth == Depth::Layers { z } else { 0 }, room: &scratch.room };
    let band = Band::new(job, if *depth == Depth::Slices { 3 } else { 2 }, rows[0].y, z);
    let (is_summed, mut sums) = (*work == Work::Resize && band.is_shown, [[[0.0; WIDE]; 4]; BAND]);
    if is_summed {
        sum_columns(shared, &source, &band, &mut scratch.columns);
    }

    for start in (0..job.extent[0]).step_by(WIDE) {
        let count = WIDE.min((job.extent[0] - start) as usize);
        if is_summed {
            sum_pixels(shared, start as usize, &scratch.columns, &mut sums);
        }
        for (Row { y, planes, .. }, sums) in rows.iter_mut().zip(&sums) {
            let pixels = [lanes(|l| (start + l as u32).min(job.extent[0] - 1)), [*y; WIDE], [z; WIDE]];
            let mut values = match depth {
                _ if *work == Work::Resize || !band.is_shown => *sums,
                Depth::Slices => warped::<3>(shared, &source, &pixels),
                _ => warped::<2>(shared, &source, &pixels),
            };
            fill_outside(job, &pixels, &mut values);
            if *is_srgb {
                encode_srgb(job, &mut values);
            }
            let words = encode(job, job.channel, values);
            let (size, channels) =
                (job.channel.size(), if shared.is_planar { 1 } else { job.channels as usize });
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
        _ if *work == Work::Differentiate => warp::gradients::<RANK, WIDE>(job, source, positions),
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

/// The columns of a band, from the first that it needs on.
#[inline(always)]
fn sum_columns(shared: &Shared<'_>, source: &HostSampler<'_>, band: &Band, columns: &mut Vec<Values<BAND>>) {
    let (job, footprints) = (&shared.plan.job, &shared.footprints);
    let (first, end) = (footprints[0].texels[0], footprints[footprints.len() - 1].texels[1]);
    let weights = Vec::from_iter(
        band.source_rows.clone().map(|y| lanes::<_, BAND>(|row| band.weight(job, row as u32, y))),
    );
    columns.resize((end - first).next_multiple_of(WIDE as u32) as usize, [[0.0; BAND]; 4]);
    for (x, columns) in (first..).step_by(WIDE).zip(columns.as_chunks_mut::<WIDE>().0) {
        let mut sums = [Mean::EMPTY; BAND];
        for z in band.deep.range() {
            let slice_weight = band.deep.weight(z);
            for (y, weights) in band.source_rows.clone().zip(&weights) {
                source.add_texels([x, y, z], &lanes(|row| slice_weight * weights[row]), &mut sums);
            }
        }
        let mut rows = [[[0.0; WIDE]; 4]; BAND];
        for row in 0..BAND {
            rows[row] = sums[row].values();
        }
        for l in 0..WIDE {
            columns[l] = lanes(|channel| lanes(|row| rows[row][channel][l]));
        }
    }
}

/// Up to `WIDE` pixels of each row, from `start` on. Those outside the window are left as they are.
#[inline(always)]
fn sum_pixels(shared: &Shared<'_>, start: usize, columns: &[Values<BAND>], rows: &mut [Values<WIDE>; BAND]) {
    let first = shared.footprints[0].texels[0];
    for (l, across) in (0..WIDE).zip(&shared.footprints[start..]) {
        if !shared.plan.job.shows_any(0, [(start + l) as u32; 2]) {
            continue;
        }
        let mut pixels = Mean::EMPTY;
        for x in across.range() {
            pixels.add(across.weight(x), &columns[(x - first) as usize]);
        }
        let values = pixels.values();
        for row in 0..BAND {
            for channel in 0..4 {
                rows[row][channel][l] = values[channel][row];
            }
        }
    }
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
