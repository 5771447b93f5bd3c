//! Why memory cannot be a frame of video.

/// Why memory cannot be a frame of video.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum FrameError {
    /// A packed frame is not as long as its extent says.
    #[error(
        "the data has {value} bytes, but a packed {format} frame of {extent:?} takes exactly {expected}; for padded \
         rows, use `Strided`"
    )]
    WrongLength { value: usize, expected: usize, format: &'static str, extent: [usize; 2] },

    /// A frame with padded rows is longer than those explain, so its chroma may start anywhere.
    #[error(
        "the data has {value} bytes, but a {format} frame of {extent:?} with that pitch takes at most {limit}; if its \
         height is padded, say where the chroma starts, with `Strided::with_slice_pitch` or `VideoFrame::from_raw`"
    )]
    PaddedHeight { value: usize, limit: usize, format: &'static str, extent: [usize; 2] },

    /// A chroma plane does not belong to its luma plane.
    #[error(
        "a chroma plane is {found:?} texels, but a frame of {extent:?} needs {expected:?}: half, rounded up"
    )]
    ChromaExtent { found: [usize; 2], expected: [usize; 2], extent: [usize; 2] },

    /// The planes belong to different contexts.
    #[error("a chroma plane belongs to another context than the luma plane; copy it with `from_slice`")]
    MixedContexts,

    /// A texture cannot read a plane's rows where they are.
    #[error(
        "the {plane} plane's pitch is {value} bytes, but a texture needs a multiple of {alignment}; copy the frame \
         with `VideoFrame::from_slice`, which takes any layout"
    )]
    MisalignedPitch { plane: &'static str, value: usize, alignment: usize },

    /// A texture cannot start where a plane does.
    #[error(
        "the {plane} plane starts {offset} bytes past a multiple of {alignment}, but a texture must start on one; \
         copy the frame with `VideoFrame::from_slice`, which takes any layout"
    )]
    MisalignedPlane { plane: &'static str, offset: usize, alignment: usize },

    /// An array has another format than the frame.
    #[error(
        "the array's format is {found}, not {expected}; name the format that it has, or use `from_planes`"
    )]
    ArrayFormat { found: String, expected: &'static str },
}
