//! What only the run can refuse.

pub(crate) mod element;
#[cfg(feature = "files")]
pub(crate) mod file;
pub(crate) mod foreign;
pub(crate) mod frame;
pub(crate) mod resample;
pub(crate) mod sharing;

use std::fmt;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;
use cudarc::nvrtc::sys::nvrtcResult;
use texref_types::{Axis, Format, OptionError, ReadMode, ShapeKind};

/// A result with texref's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal or a driver failure. Its message names the value, the limit and the fix.
///
/// `Debug` prints that message too, because that is what `unwrap` and `main` show.
///
/// ```
/// # use texref_core::*;
/// let refusal = TextureBuilder::<u8, D2>::new().host(&[0; 5], [3, 2]).unwrap_err();
/// assert!(matches!(refusal, Error::WrongLevelLength { value: 5, expected: 6, .. }));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// An extent or region is zero along an axis.
    #[error("the {axis} is 0; every axis needs at least 1")]
    EmptyExtent { axis: Axis },

    /// An axis is longer than the device allows for that shape and usage.
    #[error(
        "the {axis} of this {shape:?} {storage} is {value} {unit}, but the limit is {limit}; split the data"
    )]
    ExtentTooLarge {
        shape: ShapeKind,
        storage: &'static str,
        axis: Axis,
        value: usize,
        limit: usize,
        unit: &'static str,
    },

    /// A size in bytes does not fit the address space.
    #[error("{size:?} texels, with their pitches, are more bytes than an address can count")]
    SizeOverflow { size: [usize; 3] },

    /// A mip chain was asked for with no level, or more than its extent has.
    #[error(
        "this extent has 1 to {limit} mip levels, not {value}; each is half the one before, down to one texel"
    )]
    LevelCount { value: usize, limit: usize },

    /// A level index is past the end of its chain.
    #[error("there is no level {level}: the chain has {levels}, counted from 0")]
    NoSuchLevel { level: usize, levels: usize },

    /// One level was asked for as both source and target.
    #[error("level {level} cannot be read and written at once; split two different levels")]
    SameLevel { level: usize },

    /// Packed data is not as long as the extent that it fills.
    #[error(
        "the data has {value} texels, but {size:?} needs exactly {expected}; for padded rows, use `Strided`"
    )]
    WrongLength { value: usize, expected: usize, size: [usize; 3] },

    /// A batch of samples has more or fewer places for values than it has points.
    #[error("there are {points} points but room for {values} values; give slices of the same length")]
    BatchLength { points: usize, values: usize },

    /// Packed RGB data is not as long as the extent that it fills.
    #[error(
        "the RGB data has {value} channel values, but {size:?} needs exactly {expected}, three to a pixel; for \
         padded rows, use `Strided`"
    )]
    WrongRgbLength { value: usize, expected: usize, size: [usize; 3] },

    /// A mip chain is too large for a kernel to write.
    #[error(
        "the chain is {size:?} texels, but a kernel can write only {limit:?} on this device; split the data, or \
         upload each level with `from_levels`"
    )]
    LevelsNotWritable { size: [usize; 3], limit: [usize; 3] },

    /// The driver cannot load the kernel that makes mip levels.
    #[error(
        "the driver cannot compile texref's mip kernel, which needs compute capability 5.2, a driver for CUDA 11.8 and \
         its PTX compiler; upload each level with `from_levels`"
    )]
    NoMipKernel,

    /// Packed blocks are not as many as the extent that they fill.
    #[error(
        "the data has {value} `{format}` blocks, but this extent needs exactly {expected}: {blocks:?}, each of \
         4 × 4 texels"
    )]
    WrongBlockCount { value: usize, expected: usize, blocks: [usize; 3], format: Format },

    /// The two sides of a compressed copy differ in extent.
    #[error(
        "cannot copy {from:?} `{format}` blocks into {to:?}; choose equal parts with `region` or `region_mut`"
    )]
    BlockExtentMismatch { from: [usize; 3], to: [usize; 3], format: Format },

    /// An `ndarray`'s axes are not those of the texels that it fills.
    #[error(
        "the ndarray's shape is {found:?}, but this {shape:?} of `{format}` needs {expected:?}; axes run from the \
         slowest to x, then any channels"
    )]
    NdarrayShape { found: Vec<usize>, expected: Vec<usize>, shape: ShapeKind, format: Format },

    /// The data for a CPU twin is not as long as its extent.
    #[error(
        "level {level} of the data has {value} texels or blocks, but its extent {size:?} needs exactly {expected}"
    )]
    WrongLevelLength { level: usize, value: usize, expected: usize, size: [usize; 3] },

    /// A region reaches outside its storage.
    #[error("the region starts at {origin} and spans {extent} {}, but the storage's {axis} is {limit}", axis.unit())]
    RegionOutside { axis: Axis, origin: usize, extent: usize, limit: usize },

    /// A region cuts through a compressed block.
    #[error(
        "the region spans texels {start}..{end} of the {axis}, which cuts a `{format}` block; start at a multiple \
         of 4, and end at one or at the edge"
    )]
    PartialBlock { axis: Axis, start: usize, end: usize, format: Format },

    /// The two sides of a copy differ in extent.
    #[error("cannot copy {from:?} texels into {to:?}; choose equal parts with `region` or `region_mut`")]
    ExtentMismatch { from: [usize; 3], to: [usize; 3] },

    /// Rows at their pitch reach past the end of a slice.
    #[error("at this extent and pitch the rows span {value} bytes, but the slice has {limit}")]
    OutsideAllocation { value: usize, limit: usize },

    /// A pitch is shorter than the row or slice that it steps over.
    #[error("the {of} pitch is {value} bytes, but one {of} takes {limit}")]
    PitchTooShort { of: &'static str, value: usize, limit: usize },

    /// A row pitch is longer than the device allows.
    #[error("the row pitch is {value} bytes, but the device allows {limit}")]
    PitchTooLarge { value: usize, limit: usize },

    /// The rows of a 2D texture are not aligned.
    #[error(
        "the row pitch is {value} bytes, but a 2D texture needs a multiple of {alignment}; copy the image with \
         `CudaPitched::from_slice`, which pads its rows, or with `copy_from_rgb` if it has three channels"
    )]
    MisalignedPitch { value: usize, alignment: usize },

    /// The first texel of a 2D texture is not aligned.
    #[error(
        "the slice starts {offset} bytes past a multiple of {alignment}, but a 2D texture must start on one; copy \
         the image with `CudaPitched::from_slice`"
    )]
    MisalignedBase { offset: usize, alignment: usize },

    /// A `Buffer` is not aligned, and nothing would add its offset.
    #[error(
        "the slice starts {offset} texels past a multiple of {alignment} bytes, so index 0 would read the wrong \
         texel; use `object_with_offset` or `bind_with_offset`, and add the offset to each index"
    )]
    MisalignedBuffer { offset: usize, alignment: usize },

    /// A slice starts or ends inside a texel.
    #[error("the slice {edge} {offset} bytes into a `{format}` texel; cut it at a multiple of {} bytes", format.size())]
    PartialTexel { edge: &'static str, offset: usize, format: Format },

    /// A format that the run chose has a number of channels that the hardware lacks.
    #[error("a texel has 1, 2 or 4 channels, not {channels}; give RGB data a fourth")]
    ChannelCount { channels: usize },

    /// A format does not read as the value of its `Dyn`.
    #[error("`Dyn<{value}>` cannot read `{format}` texels; declare `Dyn<{suitable}>`, or convert the data")]
    DynMismatch { format: Format, value: Format, suitable: Format },

    /// The run chose a compressed format for a shape of one row.
    #[error(
        "a `{format}` block is 4 × 4 texels, which the shape `{shape:?}` cannot hold; use `D2` or `D2Layered`"
    )]
    BlocksInOneRow { format: Format, shape: ShapeKind },

    /// `Dyn` storage has another format than a copy's target, or than the type that it is to become.
    #[error(
        "the storage holds `{found}` texels, not `{expected}`, and is never converted; look at its `format` first"
    )]
    FormatMismatch { found: Format, expected: Format },

    /// `Dyn` storage lacks a usage of the type that it is to become, or a foreign chain the one that computes its levels.
    #[error("the storage was not made for the usage `{usage}`; copy it into storage that was")]
    UsageMismatch { usage: &'static str },

    /// The bytes for `Dyn` storage or its twin are not as many as the extent that they fill.
    #[error("the data has {value} bytes, but {size:?} texels of `{format}` take exactly {expected}")]
    WrongByteCount { value: usize, expected: usize, size: [usize; 3], format: Format },

    /// A file's texels have another shape than its storage or its twin.
    #[error(
        "the file is a `{found:?}` of {size:?} texels, but `{declared:?}` was declared; declare `{found:?}`"
    )]
    FileShape { found: ShapeKind, size: [usize; 3], declared: ShapeKind },

    /// A file was widened with a channel of 1, which its `Dyn` would read as another number.
    #[error(
        "the file holds {} and has no alpha, which `Dyn<{value}>` would not read as 1; declare a `Dyn` of {}",
        if *needs_integers { "integers" } else { "fractions" },
        if *needs_integers { "`u32` or `i32`" } else { "`f32`" }
    )]
    FileValues { value: Format, needs_integers: bool },

    /// The run chose a compressed format for a chain whose levels are to be computed.
    #[error("`{format}` blocks cannot be averaged; compress each level, and upload them with `from_bytes`")]
    BlocksNotAveraged { format: Format },

    /// cudarc was built for a CUDA version that lacks a format.
    #[error(
        "`{format}` texels need CUDA {}.{}, but cudarc was built for {}.{}; build with a newer toolkit or `cuda-*` \
         feature, or store another format",
        needed / 1000, needed % 1000 / 10, found / 1000, found % 1000 / 10
    )]
    FormatTooNew { format: Format, needed: u32, found: u32 },

    /// A sampler option is NaN or out of range.
    #[error("`{option}` is {value}, but must be from {min} to {max}")]
    OptionOutOfRange { option: &'static str, value: f32, min: f32, max: f32 },

    /// The texture's format cannot hold its border colour.
    #[error("channel {channel} is {value:?}, but {rule}")]
    BorderOutOfRange { channel: usize, value: f32, rule: &'static str },

    /// A level clamp ends before it starts.
    #[error("`mipmap_level_clamp` runs from {min} down to {max}; give the lower level first")]
    ReversedLevelClamp { min: f32, max: f32 },

    /// An array from elsewhere is not what its type says.
    #[error("the array's {property} is {found}, but its Rust type says {expected}")]
    ForeignArray { property: &'static str, found: String, expected: String },

    /// An array from elsewhere is sparse.
    #[error(
        "the array is sparse, so its unmapped tiles would read as zeros and lose their writes; make it without \
         `CUDA_ARRAY3D_SPARSE`"
    )]
    SparseArray,

    /// An owned texture was asked for over an array from elsewhere that is one level of a layered or cube chain.
    /// The driver does not tell a compressed level from a plain array, so both are refused.
    #[error(
        "the array is, or if compressed may be, one level of a layered or cube chain, which an owned texture would \
         misread past its first layer; pass the array itself to the launch, or copy it with `CudaArray::from_slice`"
    )]
    OwnedLevel,

    /// Parts of one view belong to different contexts.
    #[error(
        "the {part} belongs to another context than the stream; use a stream of that context, or copy the data"
    )]
    ContextMismatch { part: &'static str },

    /// A table was asked for with too many slots, or is full.
    #[error("a table has at most {limit} slots; split the textures over several tables")]
    TableLength { limit: usize },

    /// A slot has no texture.
    #[error("slot {slot} of the table is free; `push` fills a free slot, and returns it")]
    FreeSlot { slot: usize },

    /// A slot is past the end of its table.
    #[error("there is no slot {slot}: the table has {length}, counted from 0")]
    NoSuchSlot { slot: usize, length: usize },

    /// A texture file is damaged, too large, or of a kind that texref does not read.
    #[cfg(feature = "files")]
    #[error("{0}")]
    File(file::FileError),

    /// Memory that other code owns cannot be used as it was asked to be.
    #[error("{0}")]
    Foreign(foreign::ForeignError),

    /// Memory cannot be a frame of video.
    #[error("{0}")]
    Frame(frame::FrameError),

    /// An image cannot be shared with a graphics API.
    #[error("{0}")]
    Sharing(sharing::SharingError),

    /// A kernel that is written in Rust was refused, or failed.
    #[error("{0}")]
    Kernel(element::KernelError),

    /// A resampling was refused.
    #[error("{0}")]
    Resample(resample::ResampleError),

    /// A name cannot be passed to the driver or written into source.
    #[error("{name:?} is not a valid name; use letters, digits and `_`, and do not start with a digit")]
    InvalidName { name: String },

    /// A module has no reference of that name.
    #[error(
        "the module has no {kind} reference `{name}`; check the spelling, and that it is declared at file scope, \
         outside any namespace"
    )]
    MissingReference { kind: &'static str, name: String },

    /// A reference already has an owner.
    #[error("the {kind} reference `{name}` already has an owner; share that one, or drop it first")]
    ReferenceOwned { kind: &'static str, name: String },

    /// A stream that the call needs is capturing a graph. A capture that began before the call is still valid.
    #[error(
        "a stream that this call needs is capturing a graph, where views and copies cannot be ordered; launch with \
         the `untracked` handles of owned textures, made before the capture starts"
    )]
    Capturing,

    /// An object was passed to a launch on another stream than its own.
    #[error(
        "the object was made for another stream than this launch's; make it for this one, or pass its storage"
    )]
    WrongStream,

    /// An object decodes sRGB where its kernel's declaration does not, or the reverse.
    #[error(
        "the texture was built with `read_mode: {found:?}`, but `{declaration}` declares `{declared:?}`, so a kernel \
         would store its colours too {}; build it with `{declared:?}`, or change the declaration",
        if *found == ReadMode::Srgb { "dark" } else { "bright" }
    )]
    ReadModeMismatch { declaration: &'static str, declared: ReadMode, found: ReadMode },

    /// An object blends where its kernel's declaration promises `fetch` one texel.
    #[error(
        "the texture was built with `filter_mode: Linear`, but `{declaration}` declares `Point` with `Normalized`, so \
         `fetch` would blend in a neighbour; build it with `Point`, or declare `Linear`, which takes both"
    )]
    FilterMismatch { declaration: &'static str },

    /// A `Dyn` texture whose format has no alpha was passed to a kernel that would not supply one.
    #[error(
        "the texture's format has no alpha, which a kernel written for `{declaration}` could read as 0; declare the \
         kernel's texture as a `Dyn`, which reads 1"
    )]
    MissingAlpha { declaration: &'static str },

    /// `Dyn` storage whose format has no alpha was bound to a reference that reads one.
    #[error(
        "`{format}` texels have no alpha, which a reference could read as 0; pass an object, which reads 1, or \
         declare a `Dyn` of fewer channels"
    )]
    ReferenceLacksAlpha { format: Format },

    /// A kernel's source does not compile.
    #[error("{file} does not compile:\n{log}")]
    Compile { file: String, log: String },

    /// A compiled kernel differs from its signature in `kernels!`.
    #[error("{message}")]
    KernelMismatch { message: String },

    /// A module that was loaded elsewhere has no kernel of that name.
    #[error(
        "the module has no kernel `{name}`; declare it `extern \"C\"`, or give its name with `#[link_name]`"
    )]
    MissingKernel { name: &'static str },

    /// A module that was loaded elsewhere has no variable of that name.
    #[error(
        "the module has no variable `{name}`; check the spelling, and give the symbol of one in a namespace with \
         `#[link_name]`"
    )]
    MissingVariable { name: String },

    /// A slice is longer than the variable that it sets.
    #[error(
        "`{name}` has {value} elements, but its variable holds {limit}; pass fewer, or enlarge the array"
    )]
    VariableLength { name: &'static str, value: usize, limit: usize },

    /// The driver refused a launch's grid, block or shared memory.
    #[error(
        "kernel `{kernel}` cannot launch with the grid {grid:?}, the block {block:?} and {shared_bytes} bytes of \
         shared memory; each axis needs at least 1, a grid has at most 65535 blocks along y and z, a block at most \
         {thread_limit} threads and 64 along z, and more than 48 KiB of shared memory must be allowed first"
    )]
    LaunchConfig {
        kernel: &'static str,
        grid: [u32; 3],
        block: [u32; 3],
        shared_bytes: u32,
        thread_limit: u32,
    },

    /// A module has no code that the device can run.
    #[error(
        "the module was built for another GPU; rebuild it for this one, or as PTX for this or an older one"
    )]
    WrongGpu,

    /// A module's PTX comes from a newer toolkit than the driver. Each version is a major and a minor number.
    #[error(
        "{file} needs a driver for CUDA {}, but this one is for CUDA {}; update the driver, or build it with the \
         toolkit of CUDA {} or older",
        dotted(needed),
        dotted(driver),
        dotted(driver)
    )]
    DriverTooOld { file: String, needed: [u32; 2], driver: [u32; 2] },

    /// PTX of an unknown version, or that cudarc loaded, comes from a newer toolkit than the driver.
    #[error(
        "the PTX is newer than the driver; update the driver, or build it with an older toolkit or as a cubin"
    )]
    PtxTooNew,

    /// NVRTC is not installed.
    #[error(
        "NVRTC, which compiles `.cu` files, was not found; put the CUDA toolkit's libnvrtc on the library path, or \
         load the kernels from a `.ptx` file"
    )]
    NoNvrtc,

    /// NVRTC is installed, but under a name that cudarc does not try.
    #[error(
        "NVRTC {} is installed as {name}, a name that cudarc does not try when it is built for CUDA {}; put a link to \
         it named {link} on the library path",
        dotted(nvrtc),
        dotted(cudarc)
    )]
    NvrtcName { name: &'static str, nvrtc: [u32; 2], cudarc: [u32; 2], link: &'static str },

    /// NVRTC no longer compiles for the GPU, or the driver cannot load what it writes.
    #[error(
        "NVRTC {} is too new for the {part}: the driver is for CUDA {}, and the GPU has compute capability {}; put \
         NVRTC {} or older first on the library path{}",
        dotted(nvrtc), dotted(driver), dotted(gpu), dotted(newest),
        if *part == "driver" { ", or update the driver" } else { "" }
    )]
    NvrtcTooNew { part: &'static str, nvrtc: [u32; 2], driver: [u32; 2], gpu: [u32; 2], newest: [u32; 2] },

    /// NVRTC failed without a log.
    #[error("`{call}` failed with {code:?}")]
    Nvrtc { call: &'static str, code: nvrtcResult },

    /// The CUDA driver is not installed.
    #[error("no CUDA driver was found; install NVIDIA's driver, or sample on the CPU with `host`")]
    NoDriver,

    /// There is no device with that number.
    #[error("there is no CUDA device {ordinal}: the driver sees {count}")]
    NoDevice { ordinal: usize, count: usize },

    /// The device or the host has too little memory.
    #[error("`{call}` could not allocate {bytes} bytes; free some memory, or use a smaller extent")]
    OutOfMemory { call: &'static str, bytes: usize },

    /// The driver failed. The cause may be an earlier launch, whose fault the next call reports.
    #[error("`{call}` failed with {code:?}")]
    Driver { call: &'static str, code: CUresult },
}

impl Error {
    /// A driver's failure, in words where its code has only one cause.
    pub(crate) fn driver(call: &'static str, code: CUresult) -> Self {
        match code {
            CUresult::CUDA_ERROR_NO_BINARY_FOR_GPU => Self::WrongGpu,
            CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => Self::PtxTooNew,
            CUresult::CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
            | CUresult::CUDA_ERROR_STREAM_CAPTURE_ISOLATION
            | CUresult::CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
            | CUresult::CUDA_ERROR_CAPTURED_EVENT => Self::Capturing,
            CUresult::CUDA_ERROR_ASSERT => Self::Kernel(element::KernelError::Panicked),
            _ => Self::Driver { call, code },
        }
    }
}

fn dotted([major, minor]: &[u32; 2]) -> String {
    format!("{major}.{minor}")
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[doc(hidden)]
impl From<OptionError> for Error {
    #[inline]
    fn from(error: OptionError) -> Self {
        match error {
            OptionError::OutOfRange { option, value, min, max } => {
                Self::OptionOutOfRange { option, value, min, max }
            }
            OptionError::Border { channel, value, rule } => Self::BorderOutOfRange { channel, value, rule },
            OptionError::ReversedLevelClamp { min, max } => Self::ReversedLevelClamp { min, max },
        }
    }
}

/// Not `#[from]`, which would make each a source too, so that a report would print its message twice.
macro_rules! wraps {
    ($($(#[$attribute:meta])* $variant:ident($inner:ty);)*) => {$(
        $(#[$attribute])*
        impl From<$inner> for Error {
            fn from(error: $inner) -> Self {
                Self::$variant(error)
            }
        }
    )*};
}
wraps! {
    #[cfg(feature = "files")]
    File(file::FileError);
    Foreign(foreign::ForeignError);
    Frame(frame::FrameError);
    Resample(resample::ResampleError);
    Sharing(sharing::SharingError);
    Kernel(element::KernelError);
}

/// Lets `?` mix cudarc's calls with texref's. cudarc does not say which call failed.
impl From<DriverError> for Error {
    fn from(DriverError(code): DriverError) -> Self {
        Self::driver("cudarc", code)
    }
}
