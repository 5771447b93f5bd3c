//! The twin's fetches that are made of plain samples.

use texref_types::filters::{Lattice, WithGradient};
use texref_types::lanes::{Coordinates, Values, result_words};
use texref_types::taps::{CATMULL_ROM, PAIRED_SPLINE, Profile, SPLINE, TENT};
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
        self.filter(TENT, query)
    }

    pub(super) fn sample_cubic(&self, query: Query) -> [u32; 4] {
        if self.blends() { self.filter(PAIRED_SPLINE, query) } else { self.filter(SPLINE, query) }
    }

    pub(super) fn sample_catmull_rom(&self, query: Query) -> [u32; 4] {
        self.filter(CATMULL_ROM, query)
    }

    pub(super) fn sample_with_gradient(&self, query: Query) -> WithGradient<1> {
        if !self.blends() {
            return self.sample_exact_with_gradient(query);
        }
        self.lattice().sample_with_gradient(&bytemuck::cast(query.coords), &self.sampler(query))
    }

    pub(super) fn sample_exact_with_gradient(&self, query: Query) -> WithGradient<1> {
        self.filter_with_gradient(TENT, query)
    }

    pub(super) fn sample_cubic_with_gradient(&self, query: Query) -> WithGradient<1> {
        if self.blends() {
            self.filter_with_gradient(PAIRED_SPLINE, query)
        } else {
            self.filter_with_gradient(SPLINE, query)
        }
    }

    pub(crate) fn blends(&self) -> bool {
        self.descriptor.sampler.filter == FilterMode::Linear
    }

    fn sampler(&self, query: Query) -> impl Fn(&Coordinates<1>) -> Values<1> {
        move |coords| bytemuck::cast(self.sample(Query { coords: bytemuck::cast(*coords), ..query }))
    }

    fn filter<const N: usize>(&self, profile: Profile<N>, query: Query) -> [u32; 4] {
        result_words(self.lattice().filter(profile, &bytemuck::cast(query.coords), &self.sampler(query)))
    }

    fn filter_with_gradient<const N: usize>(&self, profile: Profile<N>, query: Query) -> WithGradient<1> {
        self.lattice().filter_with_gradient(profile, &bytemuck::cast(query.coords), &self.sampler(query))
    }
}
