//! Pure state machines that decide which driver calls to make. None of them calls the driver.

pub(crate) mod objects;
pub(crate) mod reference;
pub(crate) mod ring;
pub(crate) mod staging;
pub(crate) mod texture;
pub(crate) mod uses;
