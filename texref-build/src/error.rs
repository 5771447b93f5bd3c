//! Why a build fails.

use std::path::PathBuf;
use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed build. `Debug` prints the message too, because that is what `main` shows.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// The source does not compile or differs from its signatures, or NVRTC cannot be used.
    #[cfg(feature = "cuda")]
    #[error(transparent)]
    Kernels(#[from] texref_core::Error),

    /// The source does not compile under NVRTC, which was not the first choice.
    #[cfg(feature = "cuda")]
    #[error(
        "{0}\nnvcc was not found, so this is NVRTC, which takes no host code; for a whole program, install nvcc"
    )]
    WithoutNvcc(texref_core::Error),

    /// Neither compiler is installed.
    #[error(
        "no CUDA compiler was found; put the toolkit's nvcc on the PATH or name it in the variable NVCC, or put \
         libnvrtc on the library path"
    )]
    NoCompiler,

    /// The nvcc that was chosen does not start.
    #[error("cannot run nvcc as {path:?}: {reason}")]
    NoNvcc { path: PathBuf, reason: io::Error },

    /// A source file cannot be read.
    #[error("cannot read {name:?}: {reason}; a path starts at the folder of the crate's Cargo.toml")]
    Unreadable { name: String, reason: String },

    /// A path cannot be handed on as it is.
    #[error("the path {path:?} has {what}, which {tool} cannot take; rename or move it")]
    UnusablePath { path: PathBuf, what: &'static str, tool: &'static str },

    /// A macro would not stay one macro.
    #[error(
        "cannot define {name:?} as {value:?}; a name has letters, digits and `_`, and a value is one whole line"
    )]
    InvalidDefine { name: String, value: String },

    /// The compiler is newer than `Build::oldest_driver` allows.
    #[error(
        "{file} would need a driver for CUDA {}.{}, but `oldest_driver` is {}.{}; build with a toolkit no newer than \
         that, or raise it",
        needed.0, needed.1, oldest.0, oldest.1
    )]
    ToolkitTooNew { file: &'static str, needed: (u32, u32), oldest: (u32, u32) },

    /// The program could not tell two outputs apart.
    #[error(
        "a module of this name was already compiled from {file}; compile each once, and give each its own name"
    )]
    Repeated { file: &'static str },

    /// The toolchain for the GPU does not start.
    #[error("cannot run `{command}`: {reason}; {fix}")]
    NoToolchain { command: String, reason: String, fix: String },

    /// The package has no library.
    #[error("the package `{package}` has no library; put its kernels in src/lib.rs")]
    NoLibrary { package: String },

    /// The toolchain has no `core` for the GPU.
    #[error(
        "Rust's GPU target is not installed; run `{command}`, or set TEXREF_SYSROOT to a folder with that target's \
         `core`"
    )]
    MissingTarget { command: String },

    /// The kernels, or a crate that they use, do not compile for the GPU.
    #[error("the kernels do not compile for the GPU:\n{log}{hint}")]
    NotForGpu { log: String, hint: &'static str },

    /// A kernel calls a function that the GPU does not have.
    #[error(
        "a kernel calls `{function}`, which does not exist on the GPU; for the functions of floats use \
         `texref::kernel::math`, and compare slices and long arrays element by element"
    )]
    MissingFunction { function: String },

    /// A kernel takes the remainder of floats.
    #[error(
        "`{function}` uses `%` on floats, which is inexact on the GPU and exact on the CPU; call \
         `texref::kernel::math::rem`"
    )]
    FloatRemainder { function: String },

    /// A kernel divides integers of 128 bits.
    #[error("`{function}` divides 128-bit integers, which the GPU's compiler cannot; use 64 bits")]
    WideDivision { function: String },

    /// A kernel uses a static that can change.
    #[error(
        "a kernel uses `{name}`, a static that can change; its threads would race for it, and the GPU would have a \
         copy of its own, so pass the value as a parameter"
    )]
    MutableStatic { name: String },

    /// Committed PTX was not built from the crate as it is.
    #[error("{file:?} is stale: {reason}; write it again with `TEXREF_WRITE_PTX={package} cargo check`")]
    Stale { file: PathBuf, reason: String, package: String },

    /// Cargo's variables are missing.
    #[error("`{variable}` is not set; call `compile` from a build script")]
    NotInBuildScript { variable: &'static str },

    /// The output or a temporary file cannot be written.
    #[error("cannot write the kernels' files: {0}")]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn unreadable(name: &str, reason: impl ToString) -> Self {
        Self::Unreadable { name: name.into(), reason: reason.to_string() }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
