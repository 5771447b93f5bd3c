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
//! | launch typed kernels | [`kernels!`], and [`headers`] for your own build |
//! | store texels | [`CudaArray`], [`CudaMipmappedArray`], [`CudaPitched`], [`DeviceSliceExt`] |
//! | copy | [`Texels`], [`Strided`], [`Transfer`] |
//! | sample on the CPU | [`HostTexture`] |
//! | keep textures, index many, use graphs | [`Owned`], [`TextureTable`], [`Untracked`] |
//! | compress | [`Block`] |
//! | use references | [`TextureRef`], [`SurfaceRef`] |
//!
//! To port C, search these pages for the driver function's name.

#![forbid(unsafe_code)]

pub mod device;

pub use texref_core::*;

/// What most programs need.
pub mod prelude {
    pub use texref_core::cudarc::driver::{
        CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg as _,
    };
    pub use texref_core::half::f16;
    pub use texref_core::{
        AddressMode, AsFloat, Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc6h, Bc6hSigned, Bc7, Border,
        Buffer, Clamp, Cube, CubeLayered, CudaArray, CudaMipmappedArray, CudaPitched, D1, D1Layered, D2,
        D2Layered, D3, DeviceSliceExt as _, DeviceSliceMutExt as _, Element, Face, FilterMode, Filterable,
        Gather, Levels, Linear, LoadStore, LoadStoreGather, Mirror, Normalized, NormalizedFloat, Owned,
        PinnedBuffer, Pitch, Point, Sampled, Srgb, Strided, Surface, SurfaceRef, Texel, Texture, TextureRef,
        TextureTable, Trap, Unnormalized, UnnormalizedBorder, Wrap, Zero,
    };

    // The methods stay in reach where a program has a `Texture` or `Surface` of its own.
    pub use texref_core::{Surface as _, Texture as _};

    pub use crate::{kernels, surface, texture};
}

/// What the macros' shims and output use. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use texref_core::__private::*;
    pub use texref_macros::*;
}

/// Declares textures, or starts a [`TextureBuilder`].
///
/// # Declarations
///
/// Each names its texel type and shape, then options in braces, or `;` for the defaults. It becomes a type that
/// implements [`Texture`]. Visibility, doc comments and `cfg` work as on any item.
///
/// ```
/// use texref::prelude::*;
///
/// texture! {
///     /// A CT volume, with air around it.
///     pub Volume<f32, D3> {
///         address_mode: UnnormalizedBorder,
///         border_color: -1000.0,
///         filter_mode: Linear,
///     }
///
///     pub(crate) Weights<f32, Buffer>;
/// }
/// ```
///
/// | Key | Values, the default first |
/// |---|---|
/// | `coords` | [`Unnormalized`], [`Normalized`] |
/// | `address_mode` | [`Clamp`], [`Wrap`], [`Mirror`], [`Border`], [`UnnormalizedBorder`]; one for all axes, or a tuple |
/// | `filter_mode` | [`Point`], [`Linear`] |
/// | `read_mode` | [`Element`], [`NormalizedFloat`], [`Srgb`], [`AsFloat`] |
/// | `mipmap_filter_mode` | absent for one level; [`Point`] or [`Linear`] for a mip chain |
/// | `border_color` | zero, or an expression of the type that a fetch returns |
/// | `mipmap_level_bias` | `0.0`, or from -15 to 15 |
/// | `mipmap_level_clamp` | every level, or `(min, max)` |
/// | `max_anisotropy` | `1`, or up to 16 |
/// | `seamless`, `gather` | `false`, `true` |
///
/// # Builders
///
/// `texture!(<T, Shape>)` gives a builder with the defaults. Its setters are the keys with `set_` in front.
///
/// ```no_run
/// # use texref::prelude::*;
/// # let stream = texref::context(0)?.default_stream();
/// let image = CudaPitched::<u8>::zeros(&stream, [640, 480])?;
/// let object = texture!(<u8, D2>)
///     .set_filter_mode(Linear)
///     .set_read_mode(NormalizedFloat)
///     .set_address_2d(&image)
///     .object(&stream)?;
/// # Ok::<(), texref::Error>(())
/// ```
#[macro_export]
macro_rules! texture {
    ($($input:tt)*) => { $crate::__private::texture! { $crate $($input)* } };
}

/// Declares surfaces, or starts a [`SurfaceBuilder`], in the forms that [`texture!`] has.
///
/// The one key is `boundary`: [`Trap`] (the default), [`Clamp`] or [`Zero`].
///
/// ```no_run
/// use texref::prelude::*;
///
/// surface! {
///     pub Canvas<[u8; 4], D2>;
///     pub Field<f32, D3> { boundary: Zero }
/// }
///
/// # let stream = texref::context(0)?.default_stream();
/// let mut array = CudaArray::<f32, D2, LoadStore>::zeros(&stream, [640, 480])?;
/// let object = surface!(<f32, D2>).set_array(&mut array).object(&stream)?;
/// # Ok::<(), texref::Error>(())
/// ```
#[macro_export]
macro_rules! surface {
    ($($input:tt)*) => { $crate::__private::surface! { $crate $($input)* } };
}

/// Declares a module of kernels, with a typed launch for each.
///
/// ```no_run
/// use texref::prelude::*;
///
/// texture! { pub Photo<[u8; 4], D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat } }
/// surface! { pub Canvas<[u8; 4], D2>; }
///
/// kernels! {
///     pub Warp from "tests/kernels/warp.cu" {
///         fn rotate(src: &Photo, dst: &mut Canvas, angle: f32);
///     }
/// }
///
/// # fn run(cfg: LaunchConfig, pixels: &[[u8; 4]], [w, h]: [usize; 2]) -> texref::Result<()> {
/// let ctx = texref::context(0)?;
/// let (stream, warp) = (ctx.default_stream(), Warp::load(&ctx)?);
/// let input = CudaArray::<[u8; 4], D2>::from_slice(&stream, [w, h], pixels)?;
/// let mut output = CudaArray::<[u8; 4], D2, LoadStore>::zeros(&stream, [w, h])?;
/// unsafe { warp.rotate(&stream, cfg, &input, &mut output, 0.5) }?;
/// # Ok(()) }
/// ```
///
/// # Sources
///
/// A path starts at the crate's root, or is `concat!(env!("OUT_DIR"), "/file.ptx")`. The file becomes part of the
/// program, and editing it rebuilds the crate.
///
/// | Source | Checked against the signatures | Constructors |
/// |---|---|---|
/// | `from "file.ptx"` | by `cargo check` | `load`, which needs only the driver |
/// | `from "file.cu"` | at load | `load` and `load_with`, which need NVRTC; `compile` checks with no GPU |
/// | none | only by name, at load | `from_module`, which the others have too |
///
/// A `.cu` file sees both [`headers`], and each declaration in its signatures as a type of the same name.
///
/// # Parameters
///
/// | Written | The kernel takes | The launch takes |
/// |---|---|---|
/// | `&Photo` | `Photo` or `cudaTextureObject_t` | storage or an object: [`Input`] |
/// | `&mut Canvas` | `Canvas` or `cudaSurfaceObject_t` | an array or an object: [`Output`] |
/// | `&TextureTable<Photo>` | `texref::Table<Photo>` | a [`TextureTable`]: [`TableInput`] |
/// | `#[reference]`, then either | nothing: it uses the module's global of that name | storage, which is bound |
/// | `&[T]`, `&mut [T]` | a pointer | a device slice: [`SliceInput`], [`SliceOutput`] |
/// | `&CudaPitched<T>` | `texref::Pitched<const T>` | pitched memory: [`PitchedInput`] |
/// | `&mut CudaPitched<T>` | `texref::Pitched<T>` | the same: [`PitchedOutput`] |
/// | any `DeviceRepr` type | that value | that value |
///
/// `#[link_name = "…"]` gives a kernel's or a reference's name in the module. Doc comments and `cfg` work on modules
/// and kernels. `module()` and, for a kernel `rotate`, `rotate_function()` give cudarc's handles.
///
/// A launch is ordered after conflicting uses of its memory on other streams, and threads may share a module.
#[macro_export]
macro_rules! kernels {
    ($($input:tt)*) => { $crate::__private::kernels! { $crate $($input)* } };
}
