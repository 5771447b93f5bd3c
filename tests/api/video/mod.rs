//! Frames of video.

mod gpu;
mod model;
mod twin;
