//! The memory behind textures and surfaces, and its copies.

pub(crate) mod array;
pub(crate) mod dynamic;
mod foreign;
pub(crate) mod linear;
pub(crate) mod mipmapped;
pub(crate) mod pitched;
pub(crate) mod refusal;
pub(crate) mod region;
pub(crate) mod rgb;
pub(crate) mod sides;
pub(crate) mod slices;
pub(crate) mod texels;
pub(crate) mod traits;
pub(crate) mod transfer;
