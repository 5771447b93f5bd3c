//! Kernels that are written in Rust.
