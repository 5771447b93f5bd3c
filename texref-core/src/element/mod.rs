//! Runs kernels that are written in Rust, on the GPU or the CPU.

pub use crate::error::element::KernelError;
