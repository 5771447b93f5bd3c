//! The CUDA C++ types that a kernel sees. This module has no Rust items.
//!
//! [`kernels!`](crate::kernels) supplies the types to a `.cu` file. For a build of your own, [`headers`](crate::headers)
//! has the header, and [`Texture::cuda_alias`](crate::Texture::cuda_alias) names a declaration's type.
//!
#![doc = include_str!("device.md")]
#![doc(alias = "texref.cuh", alias = "TEXREF_REFERENCE", alias = "sample_grad")]
#![doc(alias = "write_normalized", alias = "write_srgb")]
