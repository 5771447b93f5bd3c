//! CUDA textures and surfaces, declared once and checked at compile time.
//!
//! The CUDA driver accepts most mistakes with textures and returns wrong values. Here, misuse fails `cargo check`,
//! and what only the run can know gets an [`Error`] that names the value, the limit and the fix.
//!
//! ```no_run
//! use texref::prelude::*;
//!
//! texture! {
//!     pub Photo<[u8; 4], D2> {
//!         coords: Normalized,
//!         address_mode: (Wrap, Clamp),
//!         filter_mode: Linear,
//!         read_mode: NormalizedFloat,
//!     }
//! }
//! surface! { pub Canvas<[u8; 4], D2>; }
//!
//! # fn run(f: CudaFunction, cfg: LaunchConfig, pixels: &[[u8; 4]], [w, h]: [usize; 2]) -> texref::Result<()> {
//! let stream = texref::context(0)?.default_stream();
//! let input = CudaArray::<[u8; 4], D2>::from_slice(&stream, [w, h], pixels)?;
//! let mut output = CudaArray::<[u8; 4], D2, LoadStore>::zeros(&stream, [w, h])?;
//!
//! let src = Photo::object(&stream, &input)?;
//! let mut dst = Canvas::object(&stream, &mut output)?;
//! unsafe { stream.launch_builder(&f).arg(&src).arg(&mut dst).launch(cfg) }?;
//! let result = output.to_vec(&stream)?;
//! # Ok(()) }
//! ```
//!
//! | To | See |
//! |---|---|
//! | declare | [`texture!`], [`surface!`], and the traits [`Texture`] and [`Surface`] |
//! | set up step by step | [`TextureBuilder`], [`SurfaceBuilder`] |
//! | write kernels in Rust, for the GPU and the CPU | [`kernel`](mod@kernel) |
//! | launch kernels in CUDA C++ | [`kernels!`], [`launch::covering`] for the grid, and [`headers`] for your own build |
//! | resize or warp, with no kernel | [`resample`] |
//! | store texels | [`CudaArray`], [`CudaMipmappedArray`], [`CudaPitched`]; for cudarc's slices, [`storage`] |
//! | copy | [`Texels`], [`Strided`], [`Transfer`] |
//! | sample on the CPU | [`HostTexture`] |
//! | keep textures, index many, use graphs | [`Owned`], [`TextureTable`], [`Untracked`] |
//! | compress | [`blocks`] |
//! | choose formats at run time | [`Dyn`], [`Format`], and under the feature `files`, `TextureFile` |
//! | use references | [`TextureRef`], [`SurfaceRef`] |
//!
//! To port C, search these pages for the driver function's name.
//!
//! # Generic code
//!
//! | Over | Bound |
//! |---|---|
//! | texels | [`Texel`]; to blend them, [`Filterable`] with the read mode [`AsFloat`] |
//! | compressed blocks, which always read as floats | [`Block`] |
//! | shapes | [`ArrayShape`] |
//! | declarations | [`Texture`] or [`Surface`], with [`StorageFor`] and [`ValueOf`] |
//! | the other side of a copy | [`CopySource`], [`CopyTarget`] |
//!
//! ```
//! # use texref::prelude::*;
//! fn edge<T: Filterable>(texel: T, outside: T::Floats) -> texref::Result<T::Floats> {
//!     let line = texture!(<T, D1>).set_filter_mode(Linear).set_read_mode(AsFloat);
//!     let line = line.set_address_mode(UnnormalizedBorder).set_border_color(outside);
//!     Ok(line.host(&[texel], [1])?.sample([0.0]))
//! }
//! assert_eq!(edge(1.0_f32, 2.0)?, 1.5);
//! assert_eq!(edge([0_u8, 255], [0.0, 1.0])?, [0.0, 1.0]);
//! # Ok::<(), texref::Error>(())
//! ```

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![forbid(unsafe_code)]

mod checked;
mod macros;

#[cfg(not(target_arch = "nvptx64"))]
pub mod graphics;
#[cfg(not(target_arch = "nvptx64"))]
pub mod resample;
#[cfg(not(target_arch = "nvptx64"))]
pub mod storage;
pub mod video;

#[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
pub mod kernel;

/// Items that need the driver or the standard library. The GPU target has only what declarations and kernels need.
macro_rules! on_host {
    ($($item:item)*) => { $(#[cfg(not(target_arch = "nvptx64"))] $item)* };
}

/// See [the module of this name](mod@kernel).
///
pub use texref_macros::kernel;
pub use texref_types::{
    AddressMode, AsFloat, Block, Border, Buffer, Clamp, Cube, CubeLayered, D1, D1Layered, D2, D2Layered, D3,
    Element, Face, FilterMode, Filterable, Gather, Linear, LoadStore, LoadStoreGather, Mirror, Normalized,
    NormalizedFloat, Point, Sampled, Shape, Srgb, Texel, Trap, Unnormalized, UnnormalizedBorder, Wrap, Zero,
};
#[doc(no_inline)]
pub use texref_types::{bytemuck, half};
// Documented in `descriptor`, `markers` and `rules`. Errors print an item's shortest path, and these are in many.
#[doc(hidden)]
pub use texref_types::{ArrayShape, CoordMode, DeclaredSurface, DeclaredTexture, ReadMode, rules::kind};

#[doc(no_inline)]
pub use self::formats::*;

on_host! {
    pub mod device;

    #[cfg(feature = "image")]
    #[doc(no_inline)]
    pub use texref_core::image;
    #[cfg(feature = "ndarray")]
    #[doc(no_inline)]
    pub use texref_core::ndarray;
    #[doc(no_inline)]
    pub use texref_core::cudarc;

    pub use texref_core::{
        CopySource, CopyTarget, CudaArray, CudaMipmappedArray, CudaPitched, Error, HostOf, HostTexture,
        Levels, Owned, OwnedTexture, PinnedBuffer, Pitch, Result, StorageFor, Strided, Surface, SurfaceBuilder,
        SurfaceObject, SurfaceRef, Texels, Texture, TextureBuilder, TextureObject, TextureRef,
        TextureTable, Transfer, Untracked, ValueOf, context, headers, release_caches, set_pool_limit,
    };
    // Documented in `descriptor`.
    #[doc(hidden)]
    pub use texref_core::{BorderValue, TextureFlags};
}

/// What most programs need.
pub mod prelude {
    on_host! {
        #[doc(no_inline)]
        pub use crate::cudarc::driver::{
            CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg as _,
        };
        #[doc(no_inline)]
        pub use crate::resample::Resample as _;
        #[doc(no_inline)]
        pub use crate::storage::{DeviceSliceExt as _, DeviceSliceMutExt as _};
        #[doc(no_inline)]
        pub use crate::{
            CudaArray, CudaMipmappedArray, CudaPitched, Levels, Owned, PinnedBuffer, Pitch, Strided, Surface,
            SurfaceRef, Texture, TextureRef, TextureTable,
        };
        // The methods stay in reach where a program has a `Texture` or `Surface` of its own.
        #[doc(no_inline)]
        pub use crate::{Surface as _, Texture as _};
    }

    #[doc(no_inline)]
    pub use crate::blocks::*;
    #[doc(no_inline)]
    pub use crate::half::f16;
    #[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
    #[doc(no_inline)]
    pub use crate::kernel::{Encode as _, Tex};
    #[doc(no_inline)]
    pub use crate::{
        AddressMode, AsFloat, Border, Buffer, Clamp, Cube, CubeLayered, D1, D1Layered, D2, D2Layered, D3,
        Dyn, Element, Face, FilterMode, Filterable, Format, Gather, Linear, LoadStore, LoadStoreGather,
        Mirror, Normalized, NormalizedFloat, Point, Rgb10A2, Sampled, Srgb, Texel, Trap, Unnormalized,
        UnnormalizedBorder, Wrap, Zero, kernels, surface, texture,
    };
}

/// Formats besides plain channels: those chosen at run time, packed texels, and [`blocks`]. The crate's root has
/// these names too.
pub mod formats {
    pub use texref_types::{Dyn, Format, Rgb10A2};

    #[doc(no_inline)]
    pub use crate::blocks::*;

    on_host! {
        #[cfg(feature = "files")]
        pub use texref_core::TextureFile;
    }
}

/// The compressed formats, BC1 to BC7. Each is a [`Block`], and stands where a texel type does.
///
/// ```no_run
/// # use texref::prelude::*;
/// # let (stream, file) = (texref::context(0)?.default_stream(), vec![0_u8; 16 * 25 * 13]);
/// let blocks: &[Bc7] = bytemuck::cast_slice(&file);
/// let array = CudaArray::<Bc7, D2>::from_slice(&stream, [100, 50], blocks)?;
/// let albedo = texture!(<Bc7, D2>).set_read_mode(Srgb).set_array(&array).object(&stream)?;
/// # Ok::<(), texref::Error>(())
/// ```
pub mod blocks {
    pub use texref_types::{Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc6h, Bc6hSigned, Bc7};
}

/// Textures and surfaces as plain data: what a builder ends in, what a kernel must know, and what the driver holds.
pub mod descriptor {
    pub use texref_types::{
        Axis, BoundaryMode, Compression, CoordMode, Descriptor, Fetched, ReadMode, Sampler, ScalarKind,
        ShapeKind, SurfaceSignature, TextureSignature, UsageFlags,
    };

    on_host! {
        pub use texref_core::{BorderValue, Resource, SamplerState, TextureFlags};
    }
}

/// The traits that sort texels, shapes and options into kinds, and the states of a builder.
///
/// They appear in signatures, and serve as bounds in code that is generic over an option.
pub mod markers {
    pub use texref_types::states::*;
    pub use texref_types::{
        Addresses, ArrayShape, Arrayed, Axes, Boundary, Channels, Color, Coords, DeclaredSurface,
        DeclaredTexture, EveryAxis, Filter, LayeredShape, MipmapFilter, Mipmapped, NoMipmaps, OptionSet,
        Options, PerBlock, PerFormat, PerTexel, Plain, Read, Scalar, ShapeClass, Stored, Usage, Values,
    };

    on_host! {
        pub use texref_core::{BuilderOf, NoMemory};
    }
}

/// The compile-time rules. Each message is worded once, on the trait whose absence it explains.
///
/// You do not need to name these traits, except as bounds in generic code. No other crate can implement them.
pub mod rules {
    pub use texref_types::Consistent;
    #[cfg(any(texref_gpu, not(target_arch = "nvptx64")))]
    pub use texref_types::device::{KernelData, NormalizedFrom, TexelIndex};
    pub use texref_types::rules::*;

    on_host! {
        pub use texref_core::rules::*;
        pub use texref_core::{
            ByteMemory, Destroyable, ExclusiveParameter, FlatMemory, HasAddress, HasTwin, KernelValue, RgbElement, RgbMemory, Rgba,
            SameObject, SeenByKernels, SharedParameter, VariableType,
        };
    }
}

on_host! {
    /// What a launch takes: its grid, a trait for each kind of parameter in [`kernels!`], and the views besides objects.
    pub mod launch {
        pub use texref_core::{
            Created, DeviceHandle, ViewGuard, InModule, Input, NoGuard, ObjectOf, SliceGuard, Output, PitchedInput,
            PitchedOutput, PitchedPointer, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput, SurfaceBinding,
            TableInput, TableView, TextureBinding, GridExtent, VariableInput, VariableOutput, covering, covering_with,
        };
    }
}

/// What the macros' shims and output use. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use texref_macros::*;
    pub use texref_types::*;

    pub use crate::checked::{CheckedTexture, NumberedShape, shape_number, texture_number};

    on_host! {
        pub use std::sync::Arc;

        pub use texref_core::__private::*;
        pub use texref_core::element::expansion::*;
    }
}
