//! A fetch from start to end: its levels, their footprints, and the blend.

use multiversion::multiversion;
use texref_types::{FilterMode, ShapeKind};

use super::blend;
use super::channel::Codec;
use super::fetches::{Fetches, Query, WIDE};
use super::quad::{WEIGHT_BITS, WHOLE};
use super::state::TextureUnit;
use texref_types::lanes::lanes;

const ALPHA: usize = 3;

impl TextureUnit<'_> {
    /// One filtered fetch.
    pub fn sample(&self, query: Query) -> [u32; 4] {
        self.sample_with(self.descriptor.sampler.filter, query)
    }

    /// One fetch, with that filter within a level.
    pub fn sample_with(&self, filter: FilterMode, query: Query) -> [u32; 4] {
        let mut fetches = Fetches::<1>::new();
        fetches.set(0, query);
        sample_with_best_instructions(self, filter, &mut fetches);
        fetches.get(0)
    }

    /// One filtered fetch, as code of the caller's. See [`knowing`](Self::knowing).
    #[inline(always)]
    pub fn sample_inline(&self, query: Query) -> [u32; 4] {
        let mut fetches = Fetches::<1>::new();
        fetches.set(0, query);
        self.sample_lanes(self.descriptor.sampler.filter, &mut fetches);
        self.add_alpha(&mut fetches);
        fetches.get(0)
    }

    /// A filtered fetch in each lane.
    pub fn sample_wide(&self, fetches: &mut Fetches<WIDE>) {
        sample_with_best_instructions(self, self.descriptor.sampler.filter, fetches);
    }

    /// A texel of a `Buffer`, or zero past its end.
    pub fn fetch(&self, index: usize) -> [u32; 4] {
        let mut fetches = Fetches::<1>::new();
        fetches.quads[0].index[0] = [index];
        self.load(&[0], 1, &mut fetches.quads[0]);
        self.read(&mut fetches);
        self.add_alpha(&mut fetches);
        fetches.get(0)
    }

    /// One channel of each texel of a linear fetch, as a word, in the order (x0, y1), (x1, y1), (x1, y0), (x0, y0).
    pub fn gather(&self, query: Query, channel: usize) -> [u32; 4] {
        let Some(channel) = self.channels.get(channel) else {
            return [if channel == ALPHA { self.channels[0].opaque() } else { 0 }; 4];
        };
        let mut fetches = Fetches::<1>::new();
        fetches.set(0, query);
        self.footprint(FilterMode::Linear, &[0], &[WHOLE], None, &mut fetches, 0);
        let mut quad = fetches.quads[0];
        // Each texel passes through the filter alone, which flushes denormals and rescales `i8`.
        [2, 3, 1, 0].map(|tap| {
            quad.weight = lanes(|other| [if other == tap { WHOLE } else { 0 }]);
            quad.live = [1 << tap];
            match channel.codec {
                Codec::Integer => channel.read(&quad.words[tap])[0],
                _ => blend::blend::<1, WEIGHT_BITS, 1>(channel, &[quad], 1, 4)[0],
            }
        })
    }

    /// The level of detail of each lane, in 256ths.
    #[inline(always)]
    pub(super) fn detail<const L: usize>(&self, level: &[f32; L]) -> [i32; L] {
        let sampler = &self.descriptor.sampler;
        // The cast cuts toward zero and turns NaN into 0, as the hardware does.
        let fixed = |level: f32| (level.clamp(-64.0, 64.0) * 256.0) as i32;
        let last = (self.levels.len() as i32 - 1) * WHOLE;
        let (bias, [min, max]) = (fixed(sampler.level_bias), sampler.level_clamp.map(fixed));
        lanes(|l| (fixed(level[l]) + bias).max(min).min(max).min(last))
    }

    /// Whether a value's channels lie where a texel's do. Floats, and the integers of a `Dyn` texture, take a word each.
    #[inline(always)]
    pub(super) fn keeps_texel_layout(&self) -> bool {
        self.channels[0].codec == Codec::Integer && !self.descriptor.is_dyn
    }

    /// Converts the first tap, unblended.
    #[inline(always)]
    pub(super) fn read<const L: usize>(&self, fetches: &mut Fetches<L>) {
        let texels = &fetches.quads[0].words[0];
        if self.keeps_texel_layout() {
            fetches.values = *texels;
        } else {
            for (values, channel) in fetches.values.iter_mut().zip(self.channels.iter()) {
                *values = channel.read(texels);
            }
        }
    }

    /// Gives an alpha of 1 to a format that has none. A missing green or blue is 0 already.
    #[inline(always)]
    pub(super) fn add_alpha<const L: usize>(&self, fetches: &mut Fetches<L>) {
        if self.descriptor.lacks_alpha {
            fetches.values[ALPHA] = [self.channels[0].opaque(); L];
        }
    }

    #[inline(always)]
    fn sample_lanes<const L: usize>(&self, filter: FilterMode, fetches: &mut Fetches<L>) {
        let sampler = &self.descriptor.sampler;
        let (mut level, mut share) = ([0; L], [WHOLE; L]);
        if let Some(between_levels) = sampler.mipmap_filter {
            let detail = self.detail(&fetches.level);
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
            self.footprint(filter, &level, &share, None, fetches, pass * slices);
        }

        // Anisotropy changes no footprint without gradients, but it does send a lone texel through the filter.
        let anisotropic = sampler.max_anisotropy > 1 && self.descriptor.shape != ShapeKind::D3;
        if levels * taps == 1 && (!anisotropic || self.channels[0].codec == Codec::Integer) {
            return self.read(fetches);
        }
        let quads = &fetches.quads[..levels * slices];
        if L == 1 && quads.len() == 1 && self.channels.are_alike() {
            // A lone fetch has vector instructions to spare, so its channels take the place of lanes.
            let quad = quads[0].by_channel(&self.channels);
            let values = blend::blend::<4, WEIGHT_BITS, 1>(&self.channels[0], &[quad], 1, taps);
            for channel in 0..4 {
                fetches.values[channel] =
                    [if channel < self.channels.len() { values[channel] } else { 0 }; L];
            }
            return;
        }
        for (values, channel) in fetches.values.iter_mut().zip(self.channels.iter()) {
            *values = blend::blend::<L, WEIGHT_BITS, 2>(channel, quads, slices, taps);
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
fn sample_with_best_instructions<const L: usize>(
    unit: &TextureUnit<'_>,
    filter: FilterMode,
    fetches: &mut Fetches<L>,
) {
    unit.sample_lanes(filter, fetches);
    unit.add_alpha(fetches);
}
