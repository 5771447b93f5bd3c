//! Compiles a crate's kernels in its build script. A kernel's mistakes then fail `cargo check`, and the program needs
//! only the driver.
//!
//! [`RustKernels`] is for kernels in Rust. Under the feature `cuda`, `Build` is for modules of CUDA C++.

#![forbid(unsafe_code)]

mod cargo;
#[cfg(feature = "cuda")]
mod cuda;
mod error;
mod rust;

#[cfg(feature = "cuda")]
pub use {self::cuda::build::Build, texref_core::__private::BuiltKernels};

pub use self::error::Error;
pub use self::rust::kernels::RustKernels;
