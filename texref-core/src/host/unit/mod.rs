//! A model of the GPU's texture unit, fitted to its outputs. `docs/sampling.md` states the arithmetic.
//!
//! Each stage works on `L` samples side by side. One lane serves a single call, and many lanes compile to vector
//! instructions, so the arithmetic exists once. Nothing here is generic over texel or shape: the stages branch on the
//! descriptor once for all lanes.

#![allow(clippy::needless_range_loop, reason = "one lane or tap index runs through several arrays")]

mod axis;
mod blend;
mod channel;
mod cube;
mod footprint;
mod load;
mod reciprocal;
mod srgb;

use std::borrow::Cow;

use multiversion::multiversion;

use self::channel::{Channel, Codec};
use self::footprint::{Quad, WHOLE};
use crate::descriptor::Descriptor;
use crate::error::{Error, Result};
use crate::plan::{extent, options};
use crate::vocabulary::{FilterMode, ShapeKind, Size};

/// The lanes of a batch.
pub(crate) const WIDE: usize = 64;
/// The level of a fetch that names none, as NVIDIA's compiler writes it: no bias lifts it above 0.
const NO_LEVEL: f32 = -32.0;
/// The longest axis of any array on a GPU. Positions along it fit 32 bits.
const LONGEST_AXIS: usize = 1 << 17;

/// Computes each lane. Unlike `array::from_fn` it is sure to be inlined, and so to use the caller's instruction set.
#[inline(always)]
fn lanes<T: Copy + Default, const L: usize>(lane: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [T::default(); L];
    for l in 0..L {
        values[l] = lane(l);
    }
    values
}

/// The arguments of one fetch.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    /// Coordinates, or a cube's direction. Those that the shape lacks are ignored.
    pub coords: [f32; 3],
    /// Ignored without layers.
    pub layer: usize,
    /// The level of detail, before the bias.
    pub level: f32,
}

impl Query {
    /// A fetch that names no level.
    #[inline]
    pub fn new(coords: &[f32], layer: usize) -> Self {
        Self { coords: lanes(|axis| coords.get(axis).copied().unwrap_or(0.0)), layer, level: NO_LEVEL }
    }
}

/// `L` fetches in flight: their arguments, their texels and their results.
pub(crate) struct Block<const L: usize> {
    coords: [[f32; L]; 3],
    layer: [i32; L],
    level: [f32; L],
    /// One for each slice of each level that is blended.
    quads: [Quad<L>; 4],
    values: [[u32; L]; 4],
}

impl<const L: usize> Block<L> {
    #[inline]
    pub fn new() -> Self {
        Self {
            coords: [[0.0; L]; 3],
            layer: [0; L],
            level: [0.0; L],
            quads: [Quad::EMPTY; 4],
            values: [[0; L]; 4],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, query: Query) {
        for axis in 0..3 {
            self.coords[axis][lane] = query.coords[axis];
        }
        self.layer[lane] = query.layer.min(LONGEST_AXIS) as i32;
        self.level[lane] = query.level;
    }

    /// The bytes of the value that a lane's fetch returns, padded with zeros.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [u32; 4] {
        lanes(|channel| self.values[channel][lane])
    }
}

/// Refuses a size that a twin cannot have.
pub(crate) fn check_size(shape: ShapeKind, size: Size) -> Result<()> {
    extent::nonempty(shape, size)?;
    if shape == ShapeKind::Buffer {
        Ok(())
    } else {
        extent::within(shape, "texture", size, [LONGEST_AXIS; 3])
    }
}

/// A texture in host memory, with its sampler.
#[derive(Clone)]
pub(crate) struct Unit<'a> {
    pub descriptor: Descriptor,
    pub size: Size,
    /// The packed texels of each level.
    levels: Vec<Cow<'a, [u8]>>,
    channels: Vec<Channel>,
    /// The border colour, as the bytes of a stored texel.
    border: [u8; 16],
}

impl<'a> Unit<'a> {
    /// Checks the options, and that each level has exactly the texels of its size.
    pub fn new(descriptor: Descriptor, size: Size, levels: Vec<Cow<'a, [u8]>>) -> Result<Self> {
        let Descriptor { format, shape, sampler } = descriptor;
        check_size(shape, size)?;
        extent::level_count(shape, size, levels.len())?;
        options::sampler(&descriptor, levels.len())?;
        for (level, bytes) in levels.iter().enumerate() {
            let size = shape.level_size(size, level);
            let (value, expected) = (bytes.len() / format.size(), extent::packed_bytes(size, 1)?);
            if value != expected {
                return Err(Error::WrongLevelLength { level, value, expected, size });
            }
        }
        let channels = Channel::all(format, sampler.read);
        let border = channel::border_texel(&channels, sampler.border_color);
        Ok(Self { descriptor, size, levels, channels, border })
    }

    pub fn into_owned(self) -> Unit<'static> {
        let Self { descriptor, size, levels, channels, border } = self;
        let levels = levels.into_iter().map(|bytes| bytes.into_owned().into()).collect();
        Unit { descriptor, size, levels, channels, border }
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// One filtered fetch.
    pub fn sample(&self, query: Query) -> [u32; 4] {
        self.sample_with(self.descriptor.sampler.filter, query)
    }

    /// One fetch, with that filter within a level.
    pub fn sample_with(&self, filter: FilterMode, query: Query) -> [u32; 4] {
        let mut block = Block::<1>::new();
        block.set(0, query);
        sample_with_best_instructions(self, filter, &mut block);
        block.get(0)
    }

    /// A filtered fetch in each lane.
    pub fn sample_block(&self, block: &mut Block<WIDE>) {
        sample_with_best_instructions(self, self.descriptor.sampler.filter, block);
    }

    /// A texel of a `Buffer`, or zero past its end.
    pub fn fetch(&self, index: usize) -> [u32; 4] {
        let mut block = Block::<1>::new();
        block.quads[0].index[0] = [index];
        self.load(&[0], 1, &mut block.quads[0]);
        self.read(&mut block);
        block.get(0)
    }

    /// One channel of each texel of a linear fetch, as a word, in the order (x0, y1), (x1, y1), (x1, y0), (x0, y0).
    pub fn gather(&self, query: Query, channel: usize) -> [u32; 4] {
        let mut block = Block::<1>::new();
        block.set(0, query);
        self.footprint(FilterMode::Linear, &[0], &[WHOLE], &mut block, 0);
        let (channel, mut quad) = (&self.channels[channel], block.quads[0]);
        // Each texel passes through the filter alone, which flushes denormals and rescales `i8`.
        [2, 3, 1, 0].map(|tap| {
            quad.weight = lanes(|other| [if other == tap { WHOLE } else { 0 }]);
            quad.live = [1 << tap];
            match channel.codec {
                Codec::Integer => channel.read(&quad.words[tap])[0],
                _ => blend::blend(channel, &[quad], 1, 4)[0],
            }
        })
    }

    /// The level of detail of each lane, in 256ths.
    #[inline(always)]
    fn detail<const L: usize>(&self, level: &[f32; L]) -> [i32; L] {
        let sampler = &self.descriptor.sampler;
        // The cast cuts toward zero and turns NaN into 0, as the hardware does.
        let fixed = |level: f32| (level.clamp(-64.0, 64.0) * 256.0) as i32;
        let last = (self.levels.len() as i32 - 1) * WHOLE;
        let (bias, [min, max]) = (fixed(sampler.level_bias), sampler.level_clamp.map(fixed));
        lanes(|l| (fixed(level[l]) + bias).max(min).min(max).min(last))
    }

    /// Converts the first tap, unblended.
    #[inline(always)]
    fn read<const L: usize>(&self, block: &mut Block<L>) {
        let texels = &block.quads[0].words[0];
        if self.channels[0].codec == Codec::Integer {
            block.values = *texels;
        } else {
            for (values, channel) in block.values.iter_mut().zip(&self.channels) {
                *values = channel.read(texels);
            }
        }
    }

    #[inline(always)]
    fn sample_lanes<const L: usize>(&self, filter: FilterMode, block: &mut Block<L>) {
        let sampler = &self.descriptor.sampler;
        let (mut level, mut share) = ([0; L], [WHOLE; L]);
        if let Some(between_levels) = sampler.mipmap_filter {
            let detail = self.detail(&block.level);
            (level, share) = match between_levels {
                FilterMode::Point => (lanes(|l| (detail[l] + WHOLE / 2) >> 8), share),
                FilterMode::Linear => (lanes(|l| detail[l] >> 8), lanes(|l| WHOLE - (detail[l] & 255))),
            };
        }

        let levels = if sampler.mipmap_filter == Some(FilterMode::Linear) { 2 } else { 1 };
        let (slices, taps) = self.slices_and_taps(filter);
        for pass in 0..levels {
            if pass == 1 {
                let last = self.levels.len() as i32 - 1;
                (level, share) = (lanes(|l| (level[l] + 1).min(last)), lanes(|l| WHOLE - share[l]));
            }
            self.footprint(filter, &level, &share, block, pass * slices);
        }

        // Anisotropy changes no footprint without gradients, but it does send a lone texel through the filter.
        let anisotropic = sampler.max_anisotropy > 1 && self.descriptor.shape != ShapeKind::D3;
        if levels * taps == 1 && (!anisotropic || self.channels[0].codec == Codec::Integer) {
            return self.read(block);
        }
        for (values, channel) in block.values.iter_mut().zip(&self.channels) {
            *values = blend::blend(channel, &block.quads[..levels * slices], slices, taps);
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
fn sample_with_best_instructions<const L: usize>(unit: &Unit<'_>, filter: FilterMode, block: &mut Block<L>) {
    unit.sample_lanes(filter, block);
}
