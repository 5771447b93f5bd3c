//! Frames of video.

pub(crate) mod format;
pub(crate) mod frame;
pub(crate) mod host;
mod packed;
mod raw;

pub use texref_types::video::*;

pub use self::format::{FrameFormat, I420, Nv12, P010};
pub use self::frame::{ArrayFrame, PlaneKind, VideoFrame};
pub use self::host::HostFrame;
pub use self::packed::PackedFrame;
pub use crate::error::frame::FrameError;
