//! Compiles a crate of Rust kernels with rustc's own GPU target.

mod audit;
pub(crate) mod kernels;
mod sources;
mod toolchain;
