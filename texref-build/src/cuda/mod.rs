//! Compiles a module of CUDA C++.

pub(crate) mod build;
mod job;
mod nvcc;
mod nvrtc;
