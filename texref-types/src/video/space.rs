//! What a video stream says of its colours.

/// How a frame's samples stand for colours. A stream's header has all three, and none can be guessed from the samples.
///
/// ```
/// # use texref_types::video::*;
/// let hdtv = ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
/// let jpeg = ColorSpace { matrix: ColorMatrix::Bt601, range: ColorRange::Full, siting: ChromaSiting::Center };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorSpace {
    /// How red, green and blue make up luma.
    pub matrix: ColorMatrix,
    /// Which sample values are black and white.
    pub range: ColorRange,
    /// Where each chroma sample lies.
    pub siting: ChromaSiting,
}

/// How red, green and blue make up luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorMatrix {
    /// Standard definition and JPEG: `matrix_coefficients` 5 or 6.
    Bt601,
    /// High definition: `matrix_coefficients` 1.
    Bt709,
    /// Ultra-high definition, with non-constant luminance: `matrix_coefficients` 9.
    Bt2020,
}

impl ColorMatrix {
    /// The weights of red and of blue.
    pub(super) const fn weights(self) -> (f64, f64) {
        match self {
            Self::Bt601 => (0.299, 0.114),
            Self::Bt709 => (0.2126, 0.0722),
            Self::Bt2020 => (0.2627, 0.0593),
        }
    }
}

/// Which sample values are black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorRange {
    /// Luma from 16 to 235 and chroma from 16 to 240, or four times those with 10 bits. Most video has it.
    Limited,
    /// Every value, as in JPEG.
    Full,
}

/// Where a chroma sample lies among the 2 × 2 luma samples that it covers. They are in the order of
/// `chroma_sample_loc_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChromaSiting {
    /// Between the left two. It is the default of MPEG-2, H.264 and HEVC.
    Left,
    /// In the middle of all four, as in JPEG and MPEG-1.
    Center,
    /// On the top left one, as BT.2020 has it.
    TopLeft,
    /// Between the top two.
    Top,
    /// On the bottom left one.
    BottomLeft,
    /// Between the bottom two.
    Bottom,
}

impl ChromaSiting {
    /// Its distance from the top left corner of those four, in luma texels.
    pub(super) const fn place(self) -> [f32; 2] {
        match self {
            Self::Left => [0.5, 1.0],
            Self::Center => [1.0, 1.0],
            Self::TopLeft => [0.5, 0.5],
            Self::Top => [1.0, 0.5],
            Self::BottomLeft => [0.5, 1.5],
            Self::Bottom => [1.0, 1.5],
        }
    }
}
