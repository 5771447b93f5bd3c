//! The run-time refusals, as pure functions of the request and the device's limits.

pub(crate) mod extent;
pub(crate) mod limits;
pub(crate) mod linear;
pub(crate) mod name;
pub(crate) mod region;
