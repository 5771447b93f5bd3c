//! A resize whose filter widens as the source shrinks, so that every texel counts.
//!
//! A pixel is a weighted sum along x of *columns*, each of which is a weighted sum along y and z. The pixels of one row
//! share their columns.

use core::ops::Range;

use texref_types::lanes::{Values, four_times, lanes};
use texref_types::math::{floor, mul_add};
use texref_types::taps::{CATMULL_ROM, TENT};

use crate::job::{Job, Source, Weights};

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
    pub fn layer(layer: u32) -> Self {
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

    #[inline(always)]
    fn weight(&self, texel: u32) -> f32 {
        let distance = (texel as f32 + 0.5 - self.centre) * self.narrowing;
        match self.weights {
            Weights::Tent => TENT.weight(distance),
            _ => CATMULL_ROM.weight(distance),
        }
    }
}

/// `L` columns from `x` on.
#[inline(always)]
pub fn columns<const L: usize>(source: &impl Source<L>, x: u32, [down, deep]: &[Footprint; 2]) -> Values<L> {
    let (mut sums, mut total) = ([[0.0; L]; 4], 0.0);
    for z in deep.range() {
        let slice_weight = deep.weight(z);
        let mut add = |y: u32, texels: &Values<L>| {
            let weight = slice_weight * down.weight(y);
            for channel in 0..4 {
                sums[channel] = lanes(|l| mul_add(weight, texels[channel][l], sums[channel][l]));
            }
            total += weight;
        };
        let [mut y, end] = down.texels;
        // A GPU's thread has one lane. It would wait for each fetch in turn, unless it starts several.
        while L == 1 && y + 4 <= end {
            let row = |offset: u32| source.texels([x, y + offset, z]);
            let rows = [row(0), row(1), row(2), row(3)];
            four_times(
                #[inline(always)]
                |offset| add(y + offset as u32, &rows[offset]),
            );
            y += 4;
        }
        for y in y..end {
            add(y, &source.texels([x, y, z]));
        }
    }
    let share = f32::recip(total);
    for sum in &mut sums {
        *sum = lanes(|l| sum[l] * share);
    }
    sums
}

/// A pixel, while its columns are added from first to last.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pixel {
    sums: [f32; 4],
    total: f32,
}

impl Pixel {
    /// Adds one column of its footprint.
    #[inline(always)]
    pub fn add(&mut self, across: &Footprint, x: u32, column: [f32; 4]) {
        let weight = across.weight(x);
        self.sums = lanes(|channel| mul_add(weight, column[channel], self.sums[channel]));
        self.total += weight;
    }

    /// Its value, once it has them all.
    #[inline(always)]
    pub fn value(self) -> [f32; 4] {
        let share = self.total.recip();
        lanes(|channel| self.sums[channel] * share)
    }
}
