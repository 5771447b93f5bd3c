//! The arguments and results of fetches.

use super::axis::LONGEST_AXIS;
use super::quad::Quad;
use texref_types::lanes::lanes;

/// The lanes of a batch.
pub(crate) const WIDE: usize = 64;
/// The level of a fetch that names none, as NVIDIA's compiler writes it: no bias lifts it above 0.
pub(super) const NO_LEVEL: f32 = -32.0;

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
    #[inline(always)]
    pub fn new(coords: &[f32], layer: usize) -> Self {
        Self { coords: lanes(|axis| coords.get(axis).copied().unwrap_or(0.0)), layer, level: NO_LEVEL }
    }
}

/// `L` fetches in flight: their arguments, their texels and their results.
pub(crate) struct Fetches<const L: usize> {
    pub(super) coords: [[f32; L]; 3],
    pub(super) layer: [i32; L],
    pub(super) level: [f32; L],
    /// One for each slice of each level that is blended.
    pub(super) quads: [Quad<L>; 4],
    pub(super) values: [[u32; L]; 4],
}

impl<const L: usize> Fetches<L> {
    #[inline(always)]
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
