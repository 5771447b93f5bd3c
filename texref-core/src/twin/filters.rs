//! The twin's fetches that are made of plain samples.

use texref_types::filters::{self, Lattice, Taps};
use texref_types::{CoordMode, FilterMode, Sampler};

use super::unit::fetches::Query;
use super::unit::state::TextureUnit;

impl TextureUnit<'_> {
    fn lattice(&self) -> Lattice {
        Lattice {
            size: self.size.map(|length| length as u32),
            rank: self.descriptor.shape.rank(),
            is_normalized: self.descriptor.sampler.coords == CoordMode::Normalized,
        }
    }

    /// The sample at the centre of a texel.
    pub(super) fn texel(&self, indices: &[i32], layer: usize) -> [u32; 4] {
        // A normalized coordinate can miss the centre, and a linear filter would then blend in a neighbour.
        let Sampler { coords: range, filter, .. } = self.descriptor.sampler;
        let filter = if range == CoordMode::Normalized { FilterMode::Point } else { filter };
        self.sample_with(filter, Query::new(&self.lattice().centre(indices), layer))
    }

    pub(super) fn sample_exact(&self, query: Query) -> [u32; 4] {
        self.filter(filters::tent, query)
    }

    pub(super) fn sample_cubic(&self, query: Query) -> [u32; 4] {
        match self.descriptor.sampler.filter {
            FilterMode::Point => self.filter(filters::spline, query),
            FilterMode::Linear => self.filter(filters::paired_spline, query),
        }
    }

    pub(super) fn sample_catmull_rom(&self, query: Query) -> [u32; 4] {
        self.filter(filters::catmull_rom, query)
    }

    fn filter<const N: usize>(&self, taps: impl Taps<N>, query: Query) -> [u32; 4] {
        self.lattice().filter(taps, query.coords, |coords| self.sample(Query { coords, ..query }))
    }
}
