//! Why an image cannot be shared with a graphics API.

use std::fmt;

use cudarc::driver::sys::CUresult;
use texref_types::Format;

/// Why an image cannot be shared with a graphics API.
///
/// `Debug` prints the message, as [`Error`](crate::Error)'s does.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum SharingError {
    /// The graphics API runs on another GPU than the context.
    #[error(
        "the graphics API runs on {}, but the CUDA context on {}; open both on the GPU with the same UUID",
        gpu_name(graphics),
        gpu_name(cuda)
    )]
    OtherGpu { graphics: [u8; 16], cuda: [u8; 16] },

    /// No texel type stands for a Vulkan format.
    #[error(
        "CUDA has no texel type for the VkFormat {number}; use 1, 2 or 4 channels of 8, 16 or 32 bits, A2B10G10R10 \
         UNORM, or BC1 with alpha to BC7"
    )]
    UnknownFormat { number: i32 },

    /// An image's format is not its Rust type's.
    #[error(
        "the image's format holds `{found}` texels, but its Rust type says `{expected}`; change one of them"
    )]
    OtherFormat { found: Format, expected: Format },

    /// A BGRA image was acquired as RGBA.
    #[error(
        "the image is BGRA, so CUDA would take its blue for red; give it an RGBA format, or call `acquire_bgra` and \
         swap the two in your kernels"
    )]
    Bgra,

    /// An RGBA image was acquired as BGRA.
    #[error("the image is not BGRA, so CUDA would take its red for blue; call `acquire`")]
    NotBgra,

    /// An image has more texels than its memory can hold.
    #[error(
        "the image's texels take at least {needed} bytes from offset {offset}, but its memory has {size}; give the \
         extent and levels that the image was created with, and the `allocationSize` of its memory"
    )]
    MemoryTooSmall { needed: u64, offset: u64, size: u64 },

    /// An image does not start at the start of its dedicated memory.
    #[error(
        "an image starts at offset 0 of dedicated memory, not {offset}; correct `offset` or `is_dedicated`"
    )]
    DedicatedOffset { offset: u64 },

    /// The driver refused a memory's descriptor or handle.
    #[error(
        "CUDA cannot import this handle as {size} bytes of memory ({code:?}); export a `VkDeviceMemory` as OPAQUE_FD \
         or OPAQUE_WIN32, and give its `allocationSize`"
    )]
    MemoryRefused { size: u64, code: CUresult },

    /// The driver refused to lay an image over its memory.
    #[error(
        "CUDA cannot place this image at offset {offset} of its {size} bytes of memory ({code:?}); give the extent, \
         levels and offset that it was created and bound with, in optimal tiling"
    )]
    ImageRefused { offset: u64, size: u64, code: CUresult },

    /// The driver refused a semaphore's descriptor or handle.
    #[error(
        "CUDA cannot import this handle as a semaphore ({code:?}); export a timeline `VkSemaphore` as OPAQUE_FD or \
         OPAQUE_WIN32"
    )]
    SemaphoreRefused { code: CUresult },

    /// The system could not duplicate a file descriptor.
    #[error("the file descriptor cannot be duplicated for CUDA: {reason}")]
    NotDuplicated { reason: String },

    /// An image was acquired at a value that its semaphore has passed, or that leaves none to release it with.
    #[error(
        "the image cannot be acquired at the semaphore's value {value}; have the graphics API signal a value after \
         the last release's {released} and below `u64::MAX`, and give that"
    )]
    SemaphoreValue { value: u64, released: u64 },

    /// A registered resource is a buffer.
    #[error("the graphics resource is a buffer; register a texture or a renderbuffer, and copy into that")]
    NotAnImage,

    /// A registered resource was said to be a cube.
    #[error(
        "the driver maps a registered cube without its faces, so it would read as zeros; share the faces as a 2D array \
         texture, and copy them to or from a `CudaArray<_, Cube>`"
    )]
    RegisteredCube,

    /// A registered resource was said to have no level, or more than it has.
    #[error(
        "the graphics resource has 1 to {limit} mip levels, not {value}; give the number that it was created with"
    )]
    LevelCount { value: usize, limit: usize },

    /// The thread lacks the graphics context of a registered resource.
    #[error("the resource's OpenGL context is not current on this thread; make it current first")]
    NoGraphicsContext,
}

impl fmt::Debug for SharingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As `nvidia-smi -L` prints it.
fn gpu_name(uuid: &[u8; 16]) -> String {
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    format!("GPU-{}", [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&uuid[group])).join("-"))
}
