//! The CPU twin: a texture over host memory that returns the bits a GPU would.

pub(crate) mod batch;
mod filters;
#[cfg(feature = "image")]
pub(crate) mod images;
#[cfg(feature = "ndarray")]
pub(crate) mod ndarrays;
pub(crate) mod texture;
pub(crate) mod unit;
