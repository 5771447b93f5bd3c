//! Frames of video in NV12, P010 and I420, and their colours.
//!
//! A [`VideoFrame`] wraps a decoder's memory or copies a packed frame. Its planes are ordinary storage, which a kernel
//! reads through two declarations, and `texref::FrameColor` turns a position into RGB.
//!
//! ```
//! use texref::prelude::*;
//!
//! texture! {
//!     pub Luma<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
//!     pub Chroma<[u8; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
//! }
//! ```
//!
//! ```cpp
//! extern "C" __global__ void show(Luma luma, Chroma chroma, texref::FrameColor color, Canvas canvas) {
//!     const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
//!     if (x < canvas.width() && y < canvas.height()) canvas.write(x, y, color.rgb(luma, chroma, x + 0.5f, y + 0.5f));
//! }
//! ```

#[cfg(not(target_arch = "nvptx64"))]
pub use texref_core::video::{
    ArrayFrame, FrameError, FrameFormat, HostFrame, I420, Nv12, P010, PackedFrame, PlaneKind, VideoFrame,
};
pub use texref_types::video::*;
