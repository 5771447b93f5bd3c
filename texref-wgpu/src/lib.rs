#![doc = include_str!("../README.md")]

mod device;
mod error;
mod format;
mod hand_over;
mod shape;
mod shared_texture;
mod vulkan;

#[doc(no_inline)]
pub use {texref, wgpu};

pub use self::device::{request_adapter, request_device};
pub use self::error::{Error, Result};
pub use self::shape::SharedShape;
pub use self::shared_texture::SharedTexture;
