//! Images that CUDA shares with a graphics API.

pub use texref_core::graphics::*;
