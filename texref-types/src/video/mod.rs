//! The colours of video frames.
