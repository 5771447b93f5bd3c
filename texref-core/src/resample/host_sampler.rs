//! Twins and frames, as the arithmetic samples them on the CPU.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use multiversion::multiversion;
use texref_resample::job::{Source, centres};
use texref_resample::resize::{BAND, Mean};
use texref_types::Descriptor;
use texref_types::lanes::{Coordinates, Values, lanes};
use texref_types::video::FrameColor;

use super::plan::texel_size;
use crate::twin::unit::fetches::{Fetches, WIDE};
use crate::twin::unit::state::TextureUnit;

/// Room for the twin to work in. Each task has its own.
pub(super) type Room = RefCell<Fetches<WIDE>>;

/// A twin's texels under another sampler.
pub(super) struct Texels<'a> {
    unit: ManuallyDrop<TextureUnit<'a>>,
    /// The coordinates that one texel spans.
    scale: [f32; 3],
}

impl<'a> Texels<'a> {
    /// The descriptor differs from the twin's own in its sampler alone.
    pub fn new(twin: &'a TextureUnit<'a>, descriptor: Descriptor) -> Self {
        let scale = texel_size(&descriptor, twin.size.map(|length| length as u32));
        Self { unit: twin.knowing(descriptor, twin.size), scale }
    }
}

pub(super) enum HostItem<'a> {
    Texture(Texels<'a>),
    /// Luma first.
    Frame(Vec<Texels<'a>>, FrameColor),
}

/// One source, or one layer of it.
pub(super) struct HostSampler<'a> {
    pub item: &'a HostItem<'a>,
    pub layer: u32,
    pub room: &'a Room,
}

impl Source<WIDE> for HostSampler<'_> {
    #[inline(always)]
    fn sample(&self, positions: &Coordinates<WIDE>) -> Values<WIDE> {
        sample(self, positions)
    }
}

impl HostSampler<'_> {
    /// Adds the texels of a row from `start` on, which is inside. Lanes past the row's end may take any value.
    #[inline(always)]
    pub fn add_texels(
        &self,
        start @ [x, y, z]: [u32; 3],
        weights: &[f32; BAND],
        columns: &mut [Mean<WIDE>; BAND],
    ) {
        match self.item {
            HostItem::Texture(Texels { unit, .. }) => {
                // The z of a batch counts its sources.
                let z = if unit.size[2] == 1 { 0 } else { z };
                add_to_columns(columns, weights, unit.read_floats(&mut self.room.borrow_mut(), [x, y, z]));
            }
            HostItem::Frame(..) => add_to_columns(columns, weights, &self.sample(&centres(start))),
        }
    }
}

/// Adds texels that lie side by side to the columns of each row of a band, with the weight that the row gives them.
#[inline(always)]
fn add_to_columns(columns: &mut [Mean<WIDE>; BAND], weights: &[f32; BAND], texels: &Values<WIDE>) {
    for row in 0..BAND {
        columns[row].add(weights[row], texels);
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+f16c"))]
fn sample(
    HostSampler { item, layer, room }: &HostSampler<'_>,
    positions: &Coordinates<WIDE>,
) -> Values<WIDE> {
    let room = &mut *room.borrow_mut();
    match item {
        HostItem::Texture(Texels { unit, scale }) => {
            let along = |axis: usize| lanes(|l| positions[axis][l] * scale[axis]);
            unit.sample_floats(room, &[along(0), along(1), along(2)], *layer)
        }
        HostItem::Frame(planes, color) => {
            let mut sites = *positions;
            for l in 0..WIDE {
                [sites[0][l], sites[1][l]] = color.chroma_position([positions[0][l], positions[1][l]]);
            }
            let [luma, ..] = planes[0].unit.sample_floats(room, positions, 0);
            let [cb, paired_cr, ..] = planes[1].unit.sample_floats(room, &sites, 0);
            let cr = planes.get(2).map_or(paired_cr, |plane| plane.unit.sample_floats(room, &sites, 0)[0]);
            let mut values = [[1.0; WIDE]; 4];
            for l in 0..WIDE {
                [values[0][l], values[1][l], values[2][l]] = color.to_rgb(luma[l], [cb[l], cr[l]]);
            }
            values
        }
    }
}

/// Runs `work` for each of the tasks, on the current thread pool if there is one.
pub(super) fn for_each<Task: Send, State>(
    tasks: Vec<Task>,
    state: impl Fn() -> State + Send + Sync,
    work: impl Fn(&mut State, Task) + Send + Sync,
    least: usize,
) {
    #[cfg(feature = "rayon")]
    {
        use rayon::prelude::*;
        tasks.into_par_iter().with_min_len(least).for_each_init(state, work);
    }
    #[cfg(not(feature = "rayon"))]
    {
        let (mut state, _) = (state(), least);
        tasks.into_iter().for_each(|task| work(&mut state, task));
    }
}
