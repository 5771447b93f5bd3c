//! The rules, storage and driver calls behind the `texref` crate. Depend on that one, which adds the macros.
//!
//! A texture goes from the types and rules of `texref-types` through the builder to a plain descriptor. Pure code
//! checks that against the device's limits and decides on the driver's calls, and a thin shell makes them.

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
#[allow(unsafe_code)]
mod driver;
#[forbid(unsafe_code)]
mod error;
#[cfg(any(feature = "image", feature = "ndarray"))]
#[forbid(unsafe_code)]
mod interop;
#[forbid(unsafe_code)]
mod kernel;
#[forbid(unsafe_code)]
mod owned;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
pub mod rules;
#[forbid(unsafe_code)]
mod sealed;
#[forbid(unsafe_code)]
mod state;
#[forbid(unsafe_code)]
mod storage;
#[forbid(unsafe_code)]
mod thread_safety;
#[forbid(unsafe_code)]
mod twin;
#[forbid(unsafe_code)]
mod view;

pub use bytemuck;
pub use cudarc;
pub use half;
#[cfg(feature = "image")]
pub use image;
#[cfg(feature = "ndarray")]
pub use ndarray;
use texref_types as vocabulary;
pub use texref_types::*;

pub use self::builder::surface::SurfaceBuilder;
pub use self::builder::texture::TextureBuilder;
pub use self::copy::{
    CopySource, CopyTarget, FlatMemory, PinnedBuffer, RgbElement, RgbMemory, Rgba, Strided, Transfer,
};
pub use self::declaration::surface::{HasTwin, Surface};
pub use self::declaration::texture::*;
pub use self::driver::arguments::{HasAddress, SeenByKernels};
pub use self::driver::context::{context, release_caches};
pub use self::driver::untracked::Untracked;
pub use self::error::{Error, Result};
pub use self::kernel::rules::{ExclusiveParameter, KernelValue, SameObject, SharedParameter};
pub use self::kernel::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput, headers,
};
pub use self::owned::*;
pub use self::rules::order::NoMemory;
use self::sealed::Sealed;
pub use self::state::texture::{Resource, SamplerState, TextureFlags};
pub use self::storage::*;
#[cfg(feature = "image")]
pub use self::twin::images::{HostImage, ImagePixel};
#[cfg(feature = "ndarray")]
pub use self::twin::ndarrays::{NdDim, NdShape, NdTexel};
pub use self::twin::texture::HostTexture;
pub use self::view::*;

/// What the macros' output uses. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::kernel::expansion::*;
    #[cfg(feature = "__untyped")]
    pub use crate::kernel::untyped;
}
