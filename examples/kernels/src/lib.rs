//! The kernels of the examples. The same source is compiled for the host and for the GPU.

#![no_std]
#![forbid(unsafe_code)]
#![allow(missing_docs, reason = "the examples explain what is not plain")]

pub mod frames;
pub mod rotate;
pub mod tomography;
pub mod volume;

texref::kernels! { pub Kernels from crate }
