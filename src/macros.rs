//! The macros, as shims that hand `$crate` to `texref-macros`.

#[cfg(doc)]
use crate::{launch::*, *};

/// Declares textures, or starts a [`TextureBuilder`].
///
/// # Declarations
///
/// Each names its texel type and shape, then options in braces, or `;` for the defaults. It becomes a type that
/// implements [`Texture`]. Visibility, doc comments and `cfg` work as on any item, and the last two on options as well.
/// The texel type and the shape may be aliases.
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
#[doc = texref_macros::texture_keys!()]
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
/// | `built from "file.cu"` | by `cargo check`, with `texref-build` in build.rs | `load`, which needs only the driver |
/// | `from "file.cu"` | at load | `load` and `load_with`, which need NVRTC; `compile` checks with no GPU |
/// | `from crate` | by `cargo check`: these are the crate's [kernels in Rust](mod@crate::kernel) | `load`, which needs only the driver |
/// | none | only by name, at load | `from_module`, which the others in C++ have too |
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
/// | `#[constant]` or `#[device]`, then `T`, `&T` or `&[T]` | nothing: it uses that variable | [`VariableInput`] |
/// | `#[device]`, then `&mut [T]` | the same | a device slice, which is read back: [`VariableOutput`] |
/// | `&[T]`, `&mut [T]` | a pointer | a device slice: [`SliceInput`], [`SliceOutput`] |
/// | `&CudaPitched<T>` | `texref::Pitched<const T>` | pitched memory: [`PitchedInput`] |
/// | `&mut CudaPitched<T>` | `texref::Pitched<T>` | the same: [`PitchedOutput`] |
/// | any `DeviceRepr` type | that value | that value |
///
/// Doc comments and `cfg` work on modules and kernels. `module()` and, for a kernel `rotate`, `rotate_function()` give
/// cudarc's handles. [`covering`] gives the configuration for an extent.
///
/// A launch is ordered after conflicting uses of its memory on other streams, and threads may share a module.
///
/// # Names
///
/// A kernel is found by its C++ name, and among overloads by its parameters. Add a namespace or template arguments
/// where those are needed, and another name for the method after `as`: `fn effects::blur<3> as blur_3(…);`.
/// `#[link_name = "…"]` gives the name of a kernel, a reference or a variable as text, spelt or mangled.
#[macro_export]
macro_rules! kernels {
    ($(#[$attribute:meta])* $visibility:vis $name:ident from crate $(;)?) => {
        $crate::__private::crate_kernels! { $crate $(#[$attribute])* $visibility $name }
    };
    ($($input:tt)*) => { $crate::__private::kernels! { $crate $($input)* } };
}
