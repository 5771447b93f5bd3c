//! Why memory that other code owns cannot be used as it was asked to be.

use texref_types::{Format, ReadMode};

/// Why memory that other code owns cannot be used as it was asked to be.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum ForeignError {
    /// An address is null, is that of ordinary host memory, or has been freed.
    #[error(
        "the driver knows no memory at {address:#x}; pass a device pointer, or upload host data with `from_slice`"
    )]
    UnknownAddress { address: u64 },

    /// The memory lies on another GPU.
    #[error(
        "the memory is on device {found}, but the context is of device {expected}; use a context of device {found}"
    )]
    OtherDevice { found: usize, expected: usize },

    /// The texels reach past the end of the allocation that they start in.
    #[error(
        "the texels span {value} bytes from their address, but its allocation ends after {limit}; check the extent \
         and the pitch"
    )]
    PastAllocation { value: usize, limit: usize },

    /// A pitch would start a row inside a texel.
    #[error("the row pitch is {value} bytes, but rows of `{format}` need a multiple of {}; check its unit", format.size())]
    PartialPitch { value: usize, format: Format },

    /// An array has a format that no texel type stands for.
    #[error(
        "the array's format is {name}, which no texel type stands for; wrap a frame of video with \
         `ArrayFrame::from_array`, or each plane from `cuArrayGetPlane` as an array"
    )]
    UnknownFormat { name: String },

    /// An array's format decides how it is read, and the texture says otherwise.
    #[error(
        "the array's format is {name}, which is always read as `{needed:?}`, but the texture has `read_mode: \
         {found:?}`; declare `{needed:?}`, or copy the texels with `CudaArray::from_slice`"
    )]
    FixedReadMode { name: String, found: ReadMode, needed: ReadMode },

    /// A reference has a border colour, over an array whose format decides how it is read.
    #[error(
        "the array's format is {name}, over which a reference could read its border colour as 0; pass an object, or \
         copy the texels with `CudaArray::from_slice`"
    )]
    ReferenceBorder { name: String },

    /// Storage has no slice of that type to give back.
    #[error(
        "the storage is not all that holds a `CudaSlice<{element}>`; `into_device_slice` gives back only what \
         `from_device_slice` took, so copy anything else with `copy_to`"
    )]
    NoSlice { element: &'static str },

    /// Unified memory is closed to the stream.
    #[error(
        "the unified memory is attached to another stream, or to the host of a device that cannot share it; `attach` \
         it to this stream, or globally"
    )]
    NotAttached,
}
