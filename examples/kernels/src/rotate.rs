//! Turns a picture about its centre.

use bytemuck::{Pod, Zeroable};
use texref::kernel::math::{mul_add, sin_cos};
use texref::prelude::*;

texture! {
    pub Photo<[u8; 4], D2> {
        coords: Normalized,
        address_mode: Wrap,
        filter_mode: Linear,
        read_mode: NormalizedFloat,
    }
}

/// For each coordinate in the photo, its change along x and along y, and its value at the first pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Turn([[f32; 3]; 2]);

impl Turn {
    /// By an angle in radians, anticlockwise.
    pub fn new(angle: f32, extent: [usize; 2]) -> Self {
        let ((sine, cosine), [width, height]) = (sin_cos(angle), extent.map(|length| length as f32));
        let row = |along_x: f32, along_y: f32| {
            [along_x, along_y, 0.5 + along_x * (0.5 - width / 2.0) + along_y * (0.5 - height / 2.0)]
        };
        Self([row(cosine / width, -sine / width), row(sine / height, cosine / height)])
    }

    /// The coordinates that a pixel of the result comes from.
    #[inline]
    fn source_of(self, x: u32, y: u32) -> [f32; 2] {
        self.0.map(|[along_x, along_y, first]| mul_add(x as f32, along_x, mul_add(y as f32, along_y, first)))
    }
}

/// Draws the turned photo.
#[texref::kernel]
pub fn rotate([x, y]: [u32; 2], photo: Tex<Photo>, turn: Turn, out: &mut [u8; 4]) {
    *out = photo.sample(turn.source_of(x, y)).normalized();
}

#[cfg(test)]
mod tests {
    use texref::kernel::Grid;

    use super::*;

    #[test]
    fn a_quarter_turn_moves_each_corner_to_the_next() -> texref::Result<()> {
        let [a, b, c, d] = [10, 20, 30, 40].map(|grey| [grey; 4]);
        let (turn, mut turned) = (Turn::new(core::f32::consts::FRAC_PI_2, [2, 2]), Grid::zeros([2, 2]));
        rotate::on_cpu(&Photo::host(&[a, b, c, d], [2, 2])?, turn, &mut turned)?;
        assert_eq!(*turned, [b, d, a, c]);
        Ok(())
    }
}
