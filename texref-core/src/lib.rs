//! The storage, builders and driver calls behind the `texref` crate. Depend on that one, which adds the macros.
//!
//! The modules are layers, listed from the lowest up, and each imports only from those before it.
//! docs/architecture.md says what each is for.

mod sealed;

#[forbid(unsafe_code)]
mod error;

#[forbid(unsafe_code)]
mod plan;

#[forbid(unsafe_code)]
mod twin;

#[cfg(feature = "files")]
#[forbid(unsafe_code)]
mod files;

mod sys;

mod sync;

mod memory;

mod copy;

#[forbid(unsafe_code)]
mod view;

mod typed;

mod kernel;

pub mod video;

pub mod element;

pub mod resample;

pub mod graphics;

#[cfg(any(feature = "image", feature = "ndarray"))]
#[forbid(unsafe_code)]
mod interop;

mod caches;

#[cfg(test)]
mod thread_safety;

pub use bytemuck;
pub use cudarc;
pub use half;
#[cfg(feature = "image")]
pub use image;
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use texref_types::*;

pub use self::caches::{release_caches, set_pool_limit};
pub use self::error::foreign::ForeignError;
pub use self::error::{Error, Result};
pub use self::kernel::rules::{ExclusiveParameter, KernelValue, SameObject, SharedParameter, VariableType};
pub use self::kernel::{
    GridExtent, Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput,
    SliceOutput, TableInput, VariableInput, VariableOutput, covering, covering_with, headers,
};
pub use self::plan::linear::Pitch;
pub use self::plan::sampler_state::{Resource, SamplerState, TextureFlags};
pub use self::sys::context::context;
pub use self::sys::slice::Regrouped;
#[cfg(feature = "image")]
pub use self::twin::images::{HostImage, ImagePixel};
#[cfg(feature = "ndarray")]
pub use self::twin::ndarrays::{NdDim, NdShape, NdTexel};
pub use self::twin::texture::HostTexture;
pub use self::typed::builder::surface::SurfaceBuilder;
pub use self::typed::builder::texture::TextureBuilder;
pub use self::typed::declaration::surface::{HasTwin, Surface};
pub use self::typed::declaration::texture::*;
pub use self::typed::owned::table::{TableView, TextureTable};
pub use self::typed::owned::texture::OwnedTexture;
pub use self::typed::rules;
pub use self::typed::rules::order::NoMemory;
pub use self::typed::storage::array::CudaArray;
pub use self::typed::storage::dynamic::ByteMemory;
pub use self::typed::storage::linear::CudaLinear;
pub use self::typed::storage::mipmapped::{CudaMipmappedArray, Levels, MipLevel};
pub use self::typed::storage::pitched::CudaPitched;
pub use self::typed::storage::refusal::NotConverted;
pub use self::typed::storage::region::{Region, RegionMut};
pub use self::typed::storage::rgb::{RgbElement, RgbMemory, Rgba};
pub use self::typed::storage::sides::{CopySource, CopyTarget, FlatMemory, Strided};
pub use self::typed::storage::slices::{DeviceSliceExt, DeviceSliceMutExt, PitchedView};
pub use self::typed::storage::texels::Texels;
pub use self::typed::storage::traits::Storage;
pub use self::typed::storage::transfer::{PinnedBuffer, Transfer};
pub use self::typed::untracked::Untracked;
pub use self::typed::view::arguments::{HasAddress, SeenByKernels};
pub use self::typed::view::object::{SurfaceObject, TextureObject};
pub use self::typed::view::pointer::PitchedPointer;
pub use self::typed::view::surface_ref::{SurfaceBinding, SurfaceRef};
pub use self::typed::view::texture_ref::{
    BorderValue, Created, Destroyable, InModule, TextureBinding, TextureRef,
};
pub use self::video::{FrameFormat, PackedFrame, PlaneKind};
pub use self::view::guard::{NoGuard, SliceGuard, ViewGuard};
pub use self::view::storage::ErasedStorage;
#[cfg(feature = "files")]
pub use self::{error::file::FileError, files::TextureFile};

/// What the macros' output uses. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::kernel::building;
    pub use crate::kernel::expansion::*;
    #[cfg(feature = "__untyped")]
    pub use crate::kernel::untyped;
}
