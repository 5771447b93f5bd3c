//! CPU twins from and to the types of other crates.

#[cfg(feature = "image")]
mod images;
#[cfg(feature = "ndarray")]
mod ndarrays;
