//! Storage, from and to the types of the `image` and `ndarray` crates.

#[cfg(feature = "image")]
mod images;
#[cfg(feature = "ndarray")]
mod ndarrays;
#[cfg(feature = "ndarray")]
mod scattered;
