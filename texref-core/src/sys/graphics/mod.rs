//! The driver's calls for memory, semaphores and images of a graphics API.

pub(crate) mod handle;
pub(crate) mod memory;
pub(crate) mod resource;
pub(crate) mod semaphore;
