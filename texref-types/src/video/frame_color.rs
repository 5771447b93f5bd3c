//! From a frame's samples to RGB. `texref.cuh` repeats each operation, and compiled kernels depend on the layout.

use bytemuck::{Pod, Zeroable};

use super::space::{ColorRange, ColorSpace};

/// A frame's [`ColorSpace`] as the numbers that a kernel takes by value. In CUDA C++ it is `texref::FrameColor`.
///
/// It works on what a texture over a plane reads with `NormalizedFloat`, at unnormalized coordinates. Each operation
/// is rounded by itself, so the CPU and the GPU get the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FrameColor {
    chroma_shift: [f32; 2],
    black: f32,
    grey_chroma: f32,
    luma_gain: f32,
    cr_to_red: f32,
    cb_to_green: f32,
    cr_to_green: f32,
    cb_to_blue: f32,
}
const _: () = assert!(size_of::<FrameColor>() == 36);

#[cfg(feature = "cudarc")]
#[allow(unsafe_code)]
// SAFETY: it is `repr(C)`, and made of floats.
unsafe impl cudarc::driver::DeviceRepr for FrameColor {}

impl FrameColor {
    /// For samples of that many bits, from 8 to 16, at the top of a `u8` or a `u16`.
    #[doc(hidden)]
    pub const fn new(ColorSpace { matrix, range, siting }: ColorSpace, bits: u32) -> Self {
        let stored_bits = bits.next_multiple_of(8);
        // What a texture reads for one step of a sample, and for one step of an 8-bit sample.
        let step = (1 << (stored_bits - bits)) as f64 / ((1 << stored_bits) - 1) as f64;
        let coarse_step = step * (1 << (bits - 8)) as f64;
        let whole = step * ((1 << bits) - 1) as f64;
        let (black, luma_span, chroma_span) = match range {
            ColorRange::Limited => (16.0 * coarse_step, 219.0 * coarse_step, 224.0 * coarse_step),
            ColorRange::Full => (0.0, whole, whole),
        };
        let ((red, blue), [x, y]) = (matrix.weights(), siting.place());
        let (cr_to_red, cb_to_blue) = (2.0 * (1.0 - red) / chroma_span, 2.0 * (1.0 - blue) / chroma_span);
        let green = 1.0 - red - blue;
        Self {
            chroma_shift: [0.5 - 0.5 * x, 0.5 - 0.5 * y],
            black: black as f32,
            grey_chroma: (128.0 * coarse_step) as f32,
            luma_gain: (1.0 / luma_span) as f32,
            cr_to_red: cr_to_red as f32,
            cb_to_green: (-cb_to_blue * blue / green) as f32,
            cr_to_green: (-cr_to_red * red / green) as f32,
            cb_to_blue: cb_to_blue as f32,
        }
    }

    /// Where to sample the chroma for a position in the luma plane. The centre of pixel `i` is at `i + 0.5`.
    #[inline]
    pub fn chroma_position(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x * 0.5 + self.chroma_shift[0], y * 0.5 + self.chroma_shift[1]]
    }

    /// Red, green and blue for samples of Y and of Cb and Cr, each clamped to `0.0..=1.0`. They keep the video's
    /// primaries and transfer function.
    #[inline]
    pub fn to_rgb(&self, luma: f32, [cb, cr]: [f32; 2]) -> [f32; 3] {
        let grey = (luma - self.black) * self.luma_gain;
        let (cb, cr) = (cb - self.grey_chroma, cr - self.grey_chroma);
        [
            saturated(grey + cr * self.cr_to_red),
            saturated(grey + cb * self.cb_to_green + cr * self.cr_to_green),
            saturated(grey + cb * self.cb_to_blue),
        ]
    }

    /// The colour at a position in the luma plane, from functions that sample Y, and Cb and Cr.
    #[inline]
    pub fn rgb(
        &self,
        luma: impl FnOnce([f32; 2]) -> f32,
        chroma: impl FnOnce([f32; 2]) -> [f32; 2],
        position: [f32; 2],
    ) -> [f32; 3] {
        self.to_rgb(luma(position), chroma(self.chroma_position(position)))
    }
}

/// Unlike `clamp`, it gives 0.0 for -0.0 and NaN, as the GPU does.
#[inline]
fn saturated(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::super::{ChromaSiting, ColorMatrix};
    use super::*;

    fn color(matrix: ColorMatrix, range: ColorRange, bits: u32) -> FrameColor {
        FrameColor::new(ColorSpace { matrix, range, siting: ChromaSiting::Left }, bits)
    }

    #[test]
    fn the_codes_of_colour_bars_give_their_primaries() {
        use ColorMatrix::*;
        use ColorRange::*;

        let bars = [
            (Bt601, Limited, 8, [[81, 90, 240], [145, 54, 34], [41, 240, 110]]),
            (Bt709, Limited, 8, [[63, 102, 240], [173, 42, 26], [32, 240, 118]]),
            (Bt601, Full, 8, [[76, 85, 255], [150, 44, 21], [29, 255, 107]]),
            (Bt709, Limited, 10, [[250, 409, 960], [691, 167, 105], [127, 960, 471]]),
            (Bt2020, Limited, 10, [[294, 387, 960], [658, 189, 100], [116, 960, 476]]),
        ];
        for (matrix, range, bits, primaries) in bars {
            let read =
                |code: u16| if bits == 8 { f32::from(code) / 255.0 } else { f32::from(code << 6) / 65535.0 };
            for (primary, [y, cb, cr]) in primaries.into_iter().map(|codes| codes.map(read)).enumerate() {
                let rgb = color(matrix, range, bits).to_rgb(y, [cb, cr]);
                for (channel, value) in rgb.into_iter().enumerate() {
                    let steps = (value - f32::from(channel == primary)).abs() * (1 << bits) as f32;
                    // The codes are rounded, and blue's gain is over 2.
                    assert!(steps < 1.5, "{matrix:?} {range:?} {bits}: {rgb:?}");
                }
            }
        }
    }

    #[test]
    fn a_chroma_texels_centre_is_at_its_site() {
        use ChromaSiting::*;

        let sites = [(Left, [4.5, 3.0]), (Center, [5.0, 3.0]), (TopLeft, [4.5, 2.5]), (Bottom, [5.0, 3.5])];
        for (siting, site) in sites {
            let space = ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting };
            assert_eq!(FrameColor::new(space, 8).chroma_position(site), [2.5, 1.5]);
        }
    }
}
