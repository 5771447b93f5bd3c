//! The arithmetic of texref's resampling. Depend on `texref`.
//!
//! The CPU and the GPU run this same code, over `L` pixels side by side: many along a row on the CPU, and a few on the
//! GPU. Each side supplies only its texture unit, its loads and its stores. `entries/` has the GPU's.

#![no_std]
#![forbid(unsafe_code)]
#![allow(clippy::needless_range_loop, reason = "one lane or channel index runs through several arrays")]

pub mod encode;
pub mod field;
pub mod job;
pub mod launch;
pub mod prefilter;
pub mod resize;
pub mod variant;
pub mod warp;
