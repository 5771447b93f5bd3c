//! The rules, storage and driver calls behind the `texref` crate. Depend on that one, which adds the macros.
//!
//! A texture goes from vocabulary through rules and the builder to a plain descriptor. Pure code checks that
//! against the device's limits and decides on the driver's calls, and a thin shell makes them.

#[forbid(unsafe_code)]
mod builder;
mod caches;
mod copy;
#[forbid(unsafe_code)]
mod declaration;
#[forbid(unsafe_code)]
mod descriptor;
#[forbid(unsafe_code)]
mod error;
#[forbid(unsafe_code)]
mod host;
#[cfg(any(feature = "image", feature = "ndarray"))]
#[forbid(unsafe_code)]
mod interop;
mod kernel;
mod memory;
#[forbid(unsafe_code)]
mod plan;
#[forbid(unsafe_code)]
pub mod rules;
mod sealed;
mod sync;
mod sys;
mod typed;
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
pub use self::caches::{release_caches, set_pool_limit};
pub use self::declaration::*;
pub use self::descriptor::*;
pub use self::error::{Error, Result};
pub use self::host::HostTexture;
#[cfg(any(feature = "image", feature = "ndarray"))]
pub use self::interop::*;
pub use self::kernel::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput, headers,
};
pub use self::plan::linear::Pitch;
pub use self::plan::sampler_state::{Resource, SamplerState, TextureFlags};
pub use self::sys::context::context;
pub use self::typed::owned::table::{TableView, TextureTable};
pub use self::typed::owned::texture::{Owned, OwnedTexture, StorageOf};
pub use self::typed::storage::array::CudaArray;
pub use self::typed::storage::mipmapped::{CudaMipmappedArray, Levels, MipLevel};
pub use self::typed::storage::pitched::CudaPitched;
pub use self::typed::storage::region::{Region, RegionMut};
pub use self::typed::storage::rgb::{RgbElement, RgbMemory, Rgba};
pub use self::typed::storage::sides::{CopySource, CopyTarget, FlatMemory, Strided};
pub use self::typed::storage::slices::{DeviceSliceExt, DeviceSliceMutExt, PitchedView};
pub use self::typed::storage::texels::Texels;
pub use self::typed::storage::traits::{Storage, kind};
pub use self::typed::storage::transfer::{PinnedBuffer, Transfer};
pub use self::typed::untracked::Untracked;
pub use self::typed::view::arguments::DeviceHandle;
pub use self::typed::view::object::{SurfaceObject, TextureObject};
pub use self::typed::view::pointer::PitchedPointer;
pub use self::typed::view::surface_ref::{SurfaceBinding, SurfaceRef};
pub use self::typed::view::texture_ref::{BorderValue, Created, InModule, TextureBinding, TextureRef};
pub use self::view::guard::{NoGuard, SliceGuard, ViewGuard};
pub use self::view::storage::ErasedStorage;
pub use self::vocabulary::*;

/// What the macros' output uses. Not public API.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "__untyped")]
    pub use crate::host::untyped;
    pub use crate::kernel::expansion::*;
    pub use crate::plan::options::{
        anisotropy_refusal, border_color_refusal, level_bias_refusal, level_clamp_refusal,
    };
}
