//! Why a resampling is refused.

/// Why a resampling was refused. Nothing has been written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum ResampleError {
    /// A matrix has no inverse.
    #[error(
        "the map's matrix is singular or not finite, so the target's pixels have no place in the source; look for a \
         scale of 0, or a NaN"
    )]
    Matrix,

    /// A scale, a bias or a letterbox's colour is not a number.
    #[error("the {what} is {values:?}, but must be finite; a deviation must not be 0")]
    NotFinite { what: &'static str, values: [f32; 4] },

    /// The rectangle has no texel, or reaches outside the source.
    #[error(
        "the rectangle of {extent:?} at {origin:?} must have a texel, and lie inside the source's {source_extent:?}"
    )]
    Rectangle { origin: Vec<usize>, extent: Vec<usize>, source_extent: Vec<usize> },

    /// The target lacks an axis, or has another length along one than the source gives it.
    #[error("the target's extent is {found:?}, but must be [{expected}], with no axis empty")]
    TargetExtent { found: Vec<usize>, expected: String },

    /// The target is longer along an axis than a launch can cover.
    #[error("the target has {value} pixels along {axis}, but the limit is {limit}; split it")]
    TargetTooLarge { axis: char, value: usize, limit: usize },

    /// The target does not have the channels of the values.
    #[error("the target has {found} channels, but the values need {expected}")]
    Channels { found: usize, expected: &'static str },

    /// Planes were to be written to an array.
    #[error("planes cannot be written to an array; pass a `Grid` over a device slice")]
    PlanesInArray,

    /// The target is a layered array of one axis.
    #[error("a `D1Layered` array cannot hold an image; use a `D2` one")]
    RowsAsLayers,

    /// A resize would shrink with a B-spline.
    #[error("a B-spline cannot be antialiased; shrink with `CatmullRom`, or call `antialias(false)`")]
    SplineShrinks,

    /// A list of positions does not have one for each pixel.
    #[error("the map has {value} positions, but the target needs one for each of {expected} pixels")]
    MapLength { value: usize, expected: usize },

    /// A batch has no source.
    #[error("the batch is empty; give it at least one source")]
    EmptyBatch,

    /// The sources of a batch differ in size.
    #[error(
        "source {index} of the batch is {extent:?}, but the first is {first:?}; resample each size by itself"
    )]
    UnequalBatch { index: usize, extent: [usize; 2], first: [usize; 2] },

    /// The nearest texel has no gradient.
    #[error("`Nearest` has no gradient; choose a linear or a cubic filter")]
    NoGradient,
}
