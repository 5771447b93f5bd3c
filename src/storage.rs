//! Linear storage, parts and views of storage, and the traits of what can be stored or copied.

#[cfg(feature = "files")]
pub use texref_core::FileError;
pub use texref_core::{
    CudaLinear, DeviceSliceExt, DeviceSliceMutExt, ForeignError, MipLevel, NotConverted, PitchedView, Region,
    RegionMut, Regrouped, Storage, StorageOf,
};
#[cfg(feature = "image")]
pub use texref_core::{HostImage, ImagePixel};
#[cfg(feature = "ndarray")]
pub use texref_core::{NdDim, NdShape, NdTexel};
