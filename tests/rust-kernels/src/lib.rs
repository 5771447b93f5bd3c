//! The kernels of tests/api/rust_kernels.

#![no_std]
#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "each is explained by its test")]

pub mod arithmetic;
pub mod outputs;
pub mod parameters;
pub mod sampling;

texref::kernels! { pub Kernels from crate }
