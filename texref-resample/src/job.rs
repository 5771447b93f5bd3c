//! One resampling, as plain numbers.

use bytemuck::NoUninit;
use texref_types::lanes::{Coordinates, Values, lanes};

/// What a source's samples are.
pub trait Source<const L: usize> {
    /// At positions in texels, filtered as the job needs.
    fn sample(&self, positions: &Coordinates<L>) -> Values<L>;
}

/// The centres of `L` texels along a row.
#[inline(always)]
pub fn centres<const L: usize>([x, y, z]: [u32; 3]) -> Coordinates<L> {
    [lanes(|l| (x + l as u32) as f32 + 0.5), [y as f32 + 0.5; L], [z as f32 + 0.5; L]]
}

/// What the matrix is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub enum Lookup {
    /// The pixel's centre.
    Centre,
    /// The same, and the result is divided by what the last row gives.
    Projected,
    /// The pixel's own entry in a list of positions.
    Listed,
    /// The pixel's centre, plus a sample of a field.
    Displaced,
}

/// How samples are made of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub enum Weights {
    /// By one fetch.
    Hardware,
    /// Linear interpolation, in floats.
    Tent,
    /// The B-spline, by two linear fetches along each axis.
    PairedSpline,
    /// The Catmull-Rom spline.
    CatmullRom,
    /// The B-spline, in floats.
    Spline,
}

impl Weights {
    /// The fetches along each axis.
    #[inline(always)]
    pub fn taps(self) -> usize {
        match self {
            Self::Hardware => 1,
            Self::Tent | Self::PairedSpline => 2,
            Self::CatmullRom | Self::Spline => 4,
        }
    }

    /// Whether it is the B-spline.
    #[inline(always)]
    pub fn is_spline(self) -> bool {
        matches!(self, Self::PairedSpline | Self::Spline)
    }
}

/// The type of a target's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
#[allow(missing_docs, reason = "each variant is named for its Rust type")]
pub enum Channel {
    U8,
    U16,
    F16,
    F32,
}

impl Channel {
    /// The size in bytes.
    #[inline(always)]
    pub fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::F16 => 2,
            Self::F32 => 4,
        }
    }
}

/// All that decides a target's values, but for the texels.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Job {
    /// The target's pixels along x and y, and its depth, its layers or the length of its batch.
    pub extent: [u32; 3],
    /// The source's texels along x, y and z.
    pub size: [u32; 3],
    /// What the matrix is applied to.
    pub lookup: Lookup,
    /// It gives the position in the source. Each row has the factors of x, y and z, and then a constant.
    pub matrix: [[f32; 4]; 3],
    /// The texels of the field from one pixel to the next.
    pub field_step: [f32; 3],
    /// The pixels that one unit of the field's values spans.
    pub field_gain: [f32; 3],
    /// The first pixel that shows the source, and how many do, along each axis. The others have `fill`.
    pub window: [[u32; 2]; 3],
    /// What the pixels outside the window read.
    pub fill: [f32; 4],
    /// The filter.
    pub weights: Weights,
    /// Whether positions move to the centres of their texels. A texture unit's own choice, on an edge, would depend on
    /// how a normalized coordinate rounds.
    pub is_nearest: bool,
    /// The first and the last position along each axis at which a filter of several taps is taken. It is constant beyond.
    pub ends: [[f32; 2]; 3],
    /// For a resize, how many times as wide as usual the filter is along each axis, and the reciprocal of that.
    pub stretch: [[f32; 2]; 3],
    /// Each channel is multiplied by its scale, and then has its bias added.
    pub scale: [f32; 4],
    /// See `scale`.
    pub bias: [f32; 4],
    /// The type of the target's channels.
    pub channel: Channel,
    /// How many it has.
    pub channels: u32,
}

impl Job {
    /// A pixel's place in a list of positions. Layers, and the images of a batch, share one list.
    #[inline(always)]
    pub fn entry<const RANK: usize>(&self, [x, y, z]: [u32; 3]) -> u64 {
        let row = u64::from(y) + if RANK == 3 { u64::from(z) * u64::from(self.extent[1]) } else { 0 };
        row * u64::from(self.extent[0]) + u64::from(x)
    }

    /// Whether a pixel shows the source.
    #[inline(always)]
    pub fn shows(&self, pixel: [u32; 3]) -> bool {
        let along = |axis: usize| pixel[axis].wrapping_sub(self.window[axis][0]) < self.window[axis][1];
        along(0) & along(1) & along(2)
    }

    /// Whether the window has any of the pixels from the first to the last, along one axis.
    #[inline(always)]
    pub fn shows_any(&self, axis: usize, [first, last]: [u32; 2]) -> bool {
        let [start, count] = self.window[axis];
        (first < start + count) & (last >= start)
    }
}
