//! A resize whose filter widens as the source shrinks, so that every texel counts.
//!
//! A pixel is a weighted sum along x of *columns*, each of which is a weighted sum along y and z. The pixels of one row
//! share their columns, and the rows of a *band* share the reading of their texels.

use core::ops::Range;

use texref_types::lanes::{Values, lanes};
use texref_types::math::{floor, mul_add};
use texref_types::taps::{CATMULL_ROM, TENT};

use crate::job::{Job, Weights};

/// The rows of a band.
pub const BAND: usize = 4;

/// The texels that one pixel covers along one axis. Those outside the source are left out.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The first texel, and the one after the last.
    pub texels: [u32; 2],
    centre: f32,
    narrowing: f32,
    weights: Weights,
}

impl Footprint {
    /// That of the pixel with this index. Outside the window, it is that of the nearest pixel inside.
    #[inline(always)]
    pub fn new(job: &Job, axis: usize, pixel: u32) -> Self {
        let ([first, count], [stretch, narrowing]) = (job.window[axis], job.stretch[axis]);
        let pixel = pixel.max(first).min(first + count - 1);
        let centre = mul_add(job.matrix[axis][axis], pixel as f32 + 0.5, job.matrix[axis][3]);
        let reach = if job.weights == Weights::Tent { stretch } else { 2.0 * stretch };
        // A cast takes what is negative to 0.
        let texel = |edge: f32| (floor(edge + 0.5) as u32).min(job.size[axis]);
        let start = texel(centre - reach).min(job.size[axis] - 1);
        Self {
            texels: [start, texel(centre + reach).max(start + 1)],
            centre,
            narrowing,
            weights: job.weights,
        }
    }

    /// One layer, which is not blended with others.
    #[inline(always)]
    fn layer(layer: u32) -> Self {
        Self {
            texels: [layer, layer + 1],
            centre: layer as f32 + 0.5,
            narrowing: 1.0,
            weights: Weights::Tent,
        }
    }

    /// The texels, as a range.
    #[inline(always)]
    pub fn range(&self) -> Range<u32> {
        self.texels[0]..self.texels[1]
    }

    /// The weight of one of them.
    #[inline(always)]
    pub fn weight(&self, texel: u32) -> f32 {
        let distance = (texel as f32 + 0.5 - self.centre) * self.narrowing;
        match self.weights {
            Weights::Tent => TENT.weight(distance),
            _ => CATMULL_ROM.weight(distance),
        }
    }
}

/// `BAND` rows of the target, one under the other. Those past its last row repeat that one.
pub struct Band {
    /// Whether any of them shows the source.
    pub is_shown: bool,
    /// The rows of the source that they cover.
    pub source_rows: Range<u32>,
    /// Their footprint along z.
    pub deep: Footprint,
    top: u32,
}

impl Band {
    /// The one that starts at that y and z, for a source with `rank` blended axes.
    #[inline(always)]
    pub fn new(job: &Job, rank: usize, top: u32, z: u32) -> Self {
        let (down, bottom) = (|y| Footprint::new(job, 1, y).texels, top + BAND as u32 - 1);
        Self {
            is_shown: job.shows_any(1, [top, bottom]) & job.shows_any(2, [z; 2]),
            source_rows: down(top)[0]..down(bottom)[1],
            deep: if rank == 3 { Footprint::new(job, 2, z) } else { Footprint::layer(z) },
            top,
        }
    }

    /// The weight that one of its rows gives a row of the source.
    #[inline(always)]
    pub fn weight(&self, job: &Job, row: u32, y: u32) -> f32 {
        let down = Footprint::new(job, 1, self.top + row);
        if down.range().contains(&y) { down.weight(y) } else { 0.0 }
    }
}

/// A weighted mean in each of `L` lanes, while its terms are added from first to last. It makes columns of texels, and
/// pixels of columns.
pub struct Mean<const L: usize> {
    sums: Values<L>,
    total: f32,
}

impl<const L: usize> Mean<L> {
    /// Before any term.
    pub const EMPTY: Self = Self { sums: [[0.0; L]; 4], total: 0.0 };

    /// Adds a term to each lane.
    #[inline(always)]
    pub fn add(&mut self, weight: f32, values: &Values<L>) {
        // Otherwise a NaN would spread to pixels that give it no weight.
        if weight != 0.0 {
            for channel in 0..4 {
                self.sums[channel] = lanes(|l| mul_add(weight, values[channel][l], self.sums[channel][l]));
            }
            self.total += weight;
        }
    }

    /// The means, once it has all the terms.
    #[inline(always)]
    pub fn values(&self) -> Values<L> {
        let (share, mut means) = (self.total.recip(), self.sums);
        for mean in &mut means {
            *mean = lanes(|l| mean[l] * share);
        }
        means
    }
}
