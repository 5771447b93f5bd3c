//! The filters that a resampling can have.

use texref_resample::job::Weights;

use super::rules::{Prefiltered, Samples};
use crate::kernel::rules::Closed;

/// A filter that reads a texture's own texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The texel that the position lies in.
    Nearest,
    /// Linear interpolation by the texture unit, in one fetch. Its weights have 8 bits.
    HardwareLinear,
    /// Linear interpolation with float weights.
    ExactLinear,
    /// The Catmull-Rom spline, which is Pillow's bicubic. It is sharper than linear, and may overshoot.
    CatmullRom,
}

/// The cubic B-spline that passes through the samples, as SciPy's of order 3. It reads
/// [`Coefficients`](super::Coefficients).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spline {
    /// By two linear fetches along each axis, with their 8-bit weights. On a texel's centre those are exact.
    Cubic,
    /// By four fetches along each axis, with float weights.
    ExactCubic,
}

/// Any filter, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnyFilter {
    pub(super) weights: Weights,
    /// Whether the texture unit blends.
    pub(super) blends: bool,
}

/// A value of [`Resampler::filter`](super::Resampler::filter).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a filter of resampling",
    note = "use `Nearest`, `HardwareLinear`, `ExactLinear`, `CatmullRom`, `Cubic` or `ExactCubic` of `texref::resample`"
)]
pub trait ResampleFilter {
    /// What its source must hold.
    type Reads;
    #[doc(hidden)]
    fn any(self) -> Closed<AnyFilter>;
}

#[diagnostic::do_not_recommend]
impl ResampleFilter for Interpolation {
    type Reads = Samples;

    fn any(self) -> Closed<AnyFilter> {
        let weights = match self {
            Self::Nearest | Self::HardwareLinear => Weights::Hardware,
            Self::ExactLinear => Weights::Tent,
            Self::CatmullRom => Weights::CatmullRom,
        };
        Closed(AnyFilter { weights, blends: self == Self::HardwareLinear })
    }
}

#[diagnostic::do_not_recommend]
impl ResampleFilter for Spline {
    type Reads = Prefiltered;

    fn any(self) -> Closed<AnyFilter> {
        let blends = self == Self::Cubic;
        Closed(AnyFilter { weights: if blends { Weights::PairedSpline } else { Weights::Spline }, blends })
    }
}
