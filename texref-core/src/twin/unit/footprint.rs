//! Which texels a fetch reads in one level, and with what weights.

use texref_types::{AddressMode, CoordMode, FilterMode, ShapeKind};

use super::axis::{self, Span};
use super::cube;
use super::fetches::Fetches;
use super::quad::{WHOLE, part};
use super::state::TextureUnit;
use texref_types::lanes::lanes;

impl TextureUnit<'_> {
    /// How many slices of a level a fetch reads, and how many taps of each.
    #[inline(always)]
    pub(super) fn slices_and_taps(&self, filter: FilterMode) -> (usize, usize) {
        match (filter, self.descriptor.shape.rank()) {
            (FilterMode::Point, _) => (1, 1),
            (FilterMode::Linear, 1) => (1, 2),
            (FilterMode::Linear, 2) => (1, 4),
            (FilterMode::Linear, _) => (2, 4),
        }
    }

    /// The fraction bits that the hardware keeps of a normalized coordinate, which grow with the level's size.
    #[inline(always)]
    fn precision<const L: usize>(&self, axis: usize, [width, height, depth]: &[[i32; L]; 3]) -> [i32; L] {
        let (shape, sampler) = (self.descriptor.shape, &self.descriptor.sampler);
        let plain = matches!(shape, ShapeKind::D1 | ShapeKind::D2)
            && sampler.mipmap_filter.is_none()
            && !sampler.gather;
        let huge = if plain { 65536 } else { 16384 };
        lanes(|l| {
            let across = if axis < 2 { width[l].max(height[l]) } else { 1 };
            let deep = if shape == ShapeKind::D3 { depth[l] } else { 1 };
            21 + i32::from(across > 8192 || deep > 2300) + i32::from(across.max(deep) > huge)
        })
    }

    /// Fills the quads of `fetches` from `first` on with the taps of `level`, whose weights sum to `share`. An
    /// `offset` moves them along x and y, in 128ths of a texel.
    #[inline(always)]
    pub(super) fn footprint<const L: usize>(
        &self,
        filter: FilterMode,
        level: &[i32; L],
        share: &[i32; L],
        offset: Option<[i32; 2]>,
        fetches: &mut Fetches<L>,
        first: usize,
    ) {
        let (shape, sampler) = (self.descriptor.shape, &self.descriptor.sampler);
        let mut size = [[0; L]; 3];
        for axis in 0..3 {
            let (base, shrinks) = (self.size[axis] as i32, i32::from(axis < shape.rank()));
            size[axis] = lanes(|l| (base >> (level[l] & -shrinks)).max(1));
        }

        let faces = if shape.is_cube() { 6 } else { 1 };
        let last_layer = self.size[2] as i32 / faces - 1;
        let mut slice: [i32; L] = lanes(|l| fetches.layer[l].min(last_layer) * faces);
        let on_face = if shape.is_cube() { Some(cube::project(&fetches.coords, &mut slice)) } else { None };

        let mut spans = [Span::FIRST; 3];
        spans[2].index[0] = slice;
        for axis in 0..shape.rank() {
            let mode = match (sampler.seamless, filter) {
                (false, _) => sampler.address[axis],
                (true, FilterMode::Point) => AddressMode::Clamp,
                (true, FilterMode::Linear) => AddressMode::Border,
            };
            let coords = &fetches.coords[axis];
            let mut position = if on_face.is_none() && sampler.coords == CoordMode::Unnormalized {
                axis::unnormalized(coords)
            } else {
                let unit = match &on_face {
                    Some(on_face) => on_face[axis],
                    None => axis::normalized(coords, mode),
                };
                axis::scale(&unit, mode, &size[axis], &self.precision(axis, &size))
            };
            if let Some(offset) = offset {
                position = axis::shift(&position, offset[axis], mode, &size[axis]);
            }
            spans[axis].locate(&position, &size[axis], mode, filter);
        }

        let crosses_seams = sampler.seamless && filter == FilterMode::Linear;
        if crosses_seams && offset.is_some() {
            cube::rein_in(&mut spans, &size[0]);
        }

        let is_bordered = |axis: usize| sampler.address[axis] == AddressMode::Border;
        let has_border = is_bordered(0) | is_bordered(1) | is_bordered(2) | sampler.seamless;
        let [x, y, z] = &spans;
        let (slices, taps) = self.slices_and_taps(filter);
        let mut slice_share: [i32; L] = lanes(|l| part(WHOLE - z.fraction[l], share[l]));
        for side in 0..slices {
            if side == 1 {
                slice_share = lanes(|l| share[l] - slice_share[l]);
            }
            let quad = &mut fetches.quads[first + side];
            quad.weigh(&x.fraction, &y.fraction, &slice_share);
            quad.place(taps, [x, y], &z.index[side], &size, has_border);
            if crosses_seams {
                cube::cross_seams(quad, [&x.start, &y.start], &slice, &size[0]);
            }
            self.load(level, taps, quad);
        }
    }
}
