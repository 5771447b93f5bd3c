//! The colours of video frames: what a stream declares, and the arithmetic that the host and the GPU share.

mod frame_color;
mod space;

pub use self::frame_color::FrameColor;
pub use self::space::{ChromaSiting, ColorMatrix, ColorRange, ColorSpace};
