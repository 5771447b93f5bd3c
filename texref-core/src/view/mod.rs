//! Views without their types: storage that is checked against a stream, with its object or its binding.

pub(crate) mod attach;
pub(crate) mod guard;
mod level_copy;
pub(crate) mod storage;
