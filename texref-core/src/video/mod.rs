//! Frames of video.
