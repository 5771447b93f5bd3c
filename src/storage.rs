//! Parts and views of storage, and the traits of what can be stored or copied.

#[cfg(feature = "files")]
pub use texref_core::FileError;
pub use texref_core::{
    DeviceSliceExt, DeviceSliceMutExt, MipLevel, NotConverted, PitchedView, Region, RegionMut, Storage,
    StorageOf,
};
#[cfg(feature = "image")]
pub use texref_core::{HostImage, ImagePixel};
#[cfg(feature = "ndarray")]
pub use texref_core::{NdDim, NdShape, NdTexel};
