//! Who waits for whom: streams that are checked against captures, uses of cudarc's slices, and drops that wait.

pub(crate) mod context;
pub(crate) mod deferred;
pub(crate) mod per_thread;
pub(crate) mod private_streams;
pub(crate) mod releases;
pub(crate) mod retained;
pub(crate) mod slice_objects;
pub(crate) mod slice_use;
pub(crate) mod stream;
