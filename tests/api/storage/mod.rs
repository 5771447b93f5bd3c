//! Each kind of storage, as kernels see it.

mod linear;
mod texels;
