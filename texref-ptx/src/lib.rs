//! Checks a kernel's PTX against its Rust signature, for the `texref` crate's `kernels!` macro.
//!
//! The check has two steps, because a macro sees a declaration's name but not its contents:
//!
//! 1. [`Module::inspect`] finds the kernels that the name spells, pairs their parameters and globals with those of the
//!    signature, and collects the [`Evidence`] of how each is used.
//! 2. [`Usage::check`] compares that with the [`Declared`] type, and [`choose`] picks among overloads. Each is a
//!    `const fn`: for PTX the macro leaves it to the compiler, and for a `.cu` file it runs at load.
//!
//! A handle is followed from a parameter or a reference through moves and calls. Where it is stored to memory or merged
//! with another value, the checker accepts the kernel and claims nothing.

#![forbid(unsafe_code)]

mod body;
mod calls;
mod declared;
mod file;
mod includes;
mod inspect;
mod lexer;
mod message;
mod module;
mod names;
mod numbers;
mod overload;
pub mod rust;
mod spelling;

pub use body::Space;
pub use declared::{Declared, Usage};
pub use file::{MAX_BYTES, ReadError, read};
pub use includes::{Sources, Unreadable};
pub use inspect::{Candidate, Evidence, Mismatch, Parameter};
pub use message::Message;
pub use module::{Module, NotPtx, fingerprint_note, note};
pub use numbers::Numbers;
pub use overload::{Given, Overload, choose};
pub use spelling::{Spelling, is_symbol};
pub use texref_types::{BoundaryMode, Fetched, ShapeKind};
