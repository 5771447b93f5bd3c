//! The device memory that storage owns, with its objects and its uses.

pub(crate) mod allocation;
pub(crate) mod area;
pub(crate) mod foreign;
pub(crate) mod outside_work;
pub(crate) mod owned_slice;
pub(crate) mod part;
pub(crate) mod pool;
pub(crate) mod storage_use;
