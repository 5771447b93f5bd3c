//! Random frames, and their colours in `f64`, from the equations of ITU-T H.273.

use texref::video::{ChromaSiting, ColorMatrix, ColorRange, ColorSpace};

pub struct Model {
    pub extent: [usize; 2],
    pub space: ColorSpace,
    bits: u32,
    /// The codes of Y, Cb and Cr.
    planes: [Vec<u16>; 3],
}

pub fn spaces() -> impl Iterator<Item = ColorSpace> {
    use ChromaSiting::*;

    let matrices = [ColorMatrix::Bt601, ColorMatrix::Bt709, ColorMatrix::Bt2020].into_iter();
    matrices.flat_map(|matrix| [ColorRange::Limited, ColorRange::Full].map(|range| (matrix, range))).flat_map(
        |(matrix, range)| {
            [Left, Center, TopLeft, Top, BottomLeft, Bottom].map(|siting| ColorSpace {
                matrix,
                range,
                siting,
            })
        },
    )
}

impl Model {
    /// Every code occurs, those outside the limited range too.
    pub fn new(extent @ [width, height]: [usize; 2], bits: u32, space: ColorSpace) -> Self {
        let mut random = fastrand::Rng::with_seed((width * height) as u64);
        let chroma = width.div_ceil(2) * height.div_ceil(2);
        let planes = [width * height, chroma, chroma]
            .map(|count| (0..count).map(|_| random.u16(..1 << bits)).collect());
        Self { extent, space, bits, planes }
    }

    fn interleaved(&self) -> impl Iterator<Item = u16> {
        let [luma, cb, cr] = &self.planes;
        luma.iter().copied().chain(cb.iter().zip(cr).flat_map(|(&cb, &cr)| [cb, cr]))
    }

    pub fn nv12(&self) -> Vec<u8> {
        self.interleaved().map(|code| code as u8).collect()
    }

    pub fn p010(&self) -> Vec<u16> {
        self.interleaved().map(|code| code << 6).collect()
    }

    pub fn i420(&self) -> Vec<u8> {
        self.planes.iter().flatten().map(|&code| code as u8).collect()
    }

    /// The corner pixels' centres, other centres, and places between and outside them at which the hardware's eight
    /// bits of weight are exact.
    pub fn positions(&self) -> Vec<[f32; 2]> {
        let (mut random, [right, bottom]) =
            (fastrand::Rng::with_seed(1), self.extent.map(|length| length as f32 - 0.5));
        let mut positions = vec![[0.5, 0.5], [right, 0.5], [0.5, bottom], [right, bottom]];
        for _ in 0..1000 {
            positions.push(self.extent.map(|length| random.usize(..length) as f32 + 0.5));
            positions.push(self.extent.map(|length| random.i32(-8..4 * length as i32 + 8) as f32 / 4.0));
        }
        positions
    }

    /// A plane's code at a place that counts its samples from 0, blended and clamped to the edge.
    fn code(&self, plane: usize, [x, y]: [f64; 2]) -> f64 {
        let [width, height] =
            if plane == 0 { self.extent } else { self.extent.map(|length| length.div_ceil(2)) };
        let at = |x: f64, y: f64| {
            f64::from(self.planes[plane][(y as usize).min(height - 1) * width + (x as usize).min(width - 1)])
        };
        let (left, top) = (x.floor(), y.floor());
        let row = |y| at(left, y) * (1.0 - (x - left)) + at(left + 1.0, y) * (x - left);
        row(top) * (1.0 - (y - top)) + row(top + 1.0) * (y - top)
    }

    fn rgb(&self, position: [f32; 2]) -> [f64; 3] {
        // The standard gives the first chroma sample's offset from the first luma sample, in luma samples.
        let offset = [[0.0, 0.5], [0.5, 0.5], [0.0, 0.0], [0.5, 0.0], [0.0, 1.0], [0.5, 1.0]]
            [self.space.siting as usize];
        let place = position.map(|position| f64::from(position) - 0.5);
        let chroma_place = [0, 1].map(|axis| (place[axis] - offset[axis]) / 2.0);
        let (luma, chroma) = (self.code(0, place), [1, 2].map(|plane| self.code(plane, chroma_place)));
        let (scale, top) = (f64::from(1 << (self.bits - 8)), f64::from((1 << self.bits) - 1));
        let (luma, [pb, pr]) = match self.space.range {
            ColorRange::Limited => {
                ((luma / scale - 16.0) / 219.0, chroma.map(|code| (code / scale - 128.0) / 224.0))
            }
            ColorRange::Full => (luma / top, chroma.map(|code| (code - (top + 1.0) / 2.0) / top)),
        };
        let [kr, kg, kb] = match self.space.matrix {
            ColorMatrix::Bt601 => [0.299, 0.587, 0.114],
            ColorMatrix::Bt709 => [0.2126, 0.7152, 0.0722],
            _ => [0.2627, 0.6780, 0.0593],
        };
        let (red, blue) = (luma + pr * (1.0 - kr) / 0.5, luma + pb * (1.0 - kb) / 0.5);
        [red, (luma - kr * red - kb * blue) / kg, blue].map(|value| value.clamp(0.0, 1.0))
    }

    /// Asserts that the colours at [`positions`](Self::positions) are within a step of the frame's depth, and returns
    /// the largest error in steps.
    pub fn check(&self, colors: &[[f32; 3]]) -> f64 {
        let positions = self.positions();
        assert_eq!(positions.len(), colors.len());
        let error = |(position, found): ([f32; 2], &[f32; 3])| {
            let expected = self.rgb(position);
            let steps = [0, 1, 2]
                .map(|i| (f64::from(found[i]) - expected[i]).abs() * f64::from((1 << self.bits) - 1));
            assert!(
                steps.iter().all(|&steps| steps <= 1.0),
                "{:?} at {position:?}: {found:?}, not {expected:?}",
                self.space
            );
            steps.into_iter().fold(0.0, f64::max)
        };
        positions.into_iter().zip(colors).map(error).fold(0.0, f64::max)
    }
}
