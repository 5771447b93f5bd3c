//! Each kind of storage, as kernels see it.

#[cfg(unix)]
mod foreign;
mod linear;
mod texels;
