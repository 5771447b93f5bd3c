//! The GPU's side of a kernel in Rust. It exists only where `texref-build` compiles, since `asm!` is unstable there.

#![allow(unsafe_code)]

pub(crate) mod arithmetic;
mod frame;
mod output;
mod panic;
mod texture;
mod thread;

pub use self::texture::Unit;
pub use self::thread::*;
