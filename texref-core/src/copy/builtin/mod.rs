//! texref's own kernels. Each `.ptx` is compiled from the `.cu` beside it, but those in `resample` from
//! texref-resample/entries.

pub(crate) mod copy;
pub(crate) mod loader;
pub(crate) mod mipmaps;
pub(crate) mod program;
pub(crate) mod wide;
