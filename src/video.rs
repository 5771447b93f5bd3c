//! Frames of video.

pub use texref_types::video::*;
