//! The rules, storage and driver calls behind the `texref` crate. Depend on that one, which adds the macros.
//!
//! A texture goes from vocabulary through rules and the builder to a plain descriptor. Pure code checks that
//! against the device's limits and decides on the driver's calls, and a thin shell makes them.

#![deny(unsafe_code)]

#[forbid(unsafe_code)]
mod builder;
#[forbid(unsafe_code)]
mod builtin;
#[forbid(unsafe_code)]
mod check;
#[forbid(unsafe_code)]
mod copy;
#[forbid(unsafe_code)]
mod declaration;
#[forbid(unsafe_code)]
mod descriptor;
#[allow(unsafe_code)]
mod driver;
#[forbid(unsafe_code)]
mod error;
#[forbid(unsafe_code)]
mod host;
#[cfg(any(feature = "image", feature = "ndarray"))]
#[forbid(unsafe_code)]
mod interop;
#[forbid(unsafe_code)]
mod kernel;
#[forbid(unsafe_code)]
mod owned;
#[forbid(unsafe_code)]
pub mod rules;
#[forbid(unsafe_code)]
mod state;
#[forbid(unsafe_code)]
mod storage;
#[forbid(unsafe_code)]
mod thread_safety;
#[forbid(unsafe_code)]
mod view;
#[forbid(unsafe_code)]
mod vocabulary;

pub use bytemuck;
pub use cudarc;
pub use half;
#[cfg(feature = "image")]
pub use image;
#[cfg(feature = "ndarray")]
pub use ndarray;

pub use self::builder::*;
pub use self::copy::{
    CopySource, CopyTarget, FlatMemory, PinnedBuffer, RgbElement, RgbMemory, Rgba, Strided, Transfer,
};
pub use self::declaration::*;
pub use self::descriptor::*;
pub use self::driver::DeviceHandle;
pub use self::driver::context::{context, release_caches};
pub use self::driver::untracked::Untracked;
pub use self::error::{Error, Result};
pub use self::host::HostTexture;
#[cfg(any(feature = "image", feature = "ndarray"))]
pub use self::interop::*;
pub use self::kernel::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput, headers,
};
pub use self::owned::*;
pub use self::state::texture::{Resource, SamplerState, TextureFlags};
pub use self::storage::*;
pub use self::view::*;
pub use self::vocabulary::*;

mod sealed {
    /// Keeps other crates from implementing a trait whose implementations texref relies on.
    #[diagnostic::on_unimplemented(
        message = "only texref's own types can implement this trait",
        label = "texref relies on each implementation to read the right texels"
    )]
    pub trait Sealed {
        /// Rules out `dyn Theirs` for another crate's subtrait, which would be a sealed type of that crate's own.
        const NO_TRAIT_OBJECTS: () = ();
    }
}
use sealed::Sealed;

/// What the macros' output uses. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::check::options::{
        anisotropy_refusal, border_color_refusal, level_bias_refusal, level_clamp_refusal,
    };
    #[cfg(feature = "__untyped")]
    pub use crate::host::untyped;
    pub use crate::kernel::expansion::*;
}
