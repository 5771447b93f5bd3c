//! A model of the GPU's texture unit, fitted to its outputs. `docs/sampling.md` states the arithmetic.
//!
//! Each stage works on `L` samples side by side. One lane serves a single call, and many lanes compile to vector
//! instructions, so the arithmetic exists once. Nothing here is generic over texel or shape: the stages branch on the
//! descriptor once for all lanes.

#![allow(clippy::needless_range_loop, reason = "one lane or tap index runs through several arrays")]

mod anisotropy;
mod axis;
mod blend;
mod blocks;
mod channel;
mod coarse;
mod cube;
pub(crate) mod decode;
pub(crate) mod fetches;
mod footprint;
pub(crate) mod gradient;
mod load;
mod quad;
mod reciprocal;
pub(crate) mod runs;
mod sample;
mod srgb;
pub(crate) mod state;
