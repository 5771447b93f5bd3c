//! Checks a kernel's PTX against its Rust signature, for the `texref` crate's `kernels!` macro.
//!
//! The check has two steps, because a macro sees a declaration's name but not its contents:
//!
//! 1. [`Module::inspect`] finds the kernel, pairs its parameters and references with those of the signature, and
//!    collects the [`Evidence`] of how each is used.
//! 2. [`Usage::check`] compares that with the [`Declared`] type. It is a `const fn`: for a `.ptx` file the macro leaves
//!    it to the compiler, and for a `.cu` file it runs at load.
//!
//! A handle is followed from a parameter or a reference through moves and calls. Where it is stored to memory or merged
//! with another value, the checker accepts the kernel and claims nothing.

#![forbid(unsafe_code)]

mod body;
mod declared;
mod file;
mod inspect;
mod lexer;
mod mangled;
mod message;
mod module;

pub use declared::{Declared, Usage};
pub use file::{MAX_BYTES, ReadError, read};
pub use inspect::{Evidence, Mismatch, Parameter};
pub use mangled::source_name;
pub use message::Message;
pub use module::{Module, NotPtx};
pub use texref_types::{BoundaryMode, Fetched, ShapeKind};

/// Whether `text` is an identifier, and so stays a name in CUDA source and in a driver call. Mangled C++ names are.
pub fn is_symbol(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
}
