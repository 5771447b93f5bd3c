//! The formats, shapes, options and rules behind the `texref` crate. Depend on that one.
//!
//! Nothing here needs the driver or an allocator, so the host, the macros and the GPU share it.

#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

mod blocks;
mod border;
mod descriptor;
mod dynamic;
mod format;
mod handle;
mod options;
mod packed;
pub mod rules;
mod sampler;
mod sealed;
pub mod video;
mod vocabulary;

pub use half;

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
