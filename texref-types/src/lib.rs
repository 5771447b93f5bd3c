//! The formats, shapes, options and rules behind the `texref` crate. Depend on that one.
//!
//! Nothing here needs the driver or an allocator, so the host, the macros and the GPU share it.

#![cfg_attr(not(test), no_std)]
#![cfg_attr(texref_gpu, feature(asm_experimental_arch))]
#![deny(unsafe_code)]

// For the instructions that `core` has no function for, such as the square root.
#[cfg(not(any(target_arch = "nvptx64", test)))]
extern crate std;

mod blocks;
mod border;
mod descriptor;
#[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
pub mod device;
mod dynamic;
#[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
#[doc(hidden)]
pub mod filters;
mod format;
#[cfg(texref_gpu)]
pub mod gpu;
mod handle;
#[doc(hidden)]
pub mod lanes;
#[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
pub mod math;
mod options;
mod packed;
pub mod rules;
mod sampler;
mod sealed;
#[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
#[doc(hidden)]
pub mod taps;
pub mod video;
mod vocabulary;

pub use {bytemuck, half};

pub use self::blocks::*;
pub use self::descriptor::*;
pub use self::dynamic::*;
pub use self::format::*;
pub use self::handle::*;
pub use self::options::*;
pub use self::packed::*;
pub use self::sampler::states::*;
pub use self::sampler::*;
pub use self::vocabulary::*;
