//! The device memory that storage owns, with its objects and its uses.

pub(crate) mod allocation;
pub(crate) mod area;
mod foreign;
mod owner;
pub(crate) mod part;
pub(crate) mod pool;
pub(crate) mod storage_use;
