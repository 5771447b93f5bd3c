//! Why a texture cannot be shared.

use std::{fmt, iter};

use texref::descriptor::ShapeKind;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, or a failure of either API. `Debug` prints the message, because that is what `unwrap` and `main` show.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// texref refused, or CUDA failed.
    #[error(transparent)]
    Cuda(#[from] texref::Error),

    /// wgpu has no Vulkan adapter for the context's GPU.
    #[error(
        "wgpu has no Vulkan adapter for {cuda}, only {found:?}; install NVIDIA's Vulkan driver and the Vulkan loader, \
         and give the instance `Backends::VULKAN`"
    )]
    NoAdapter { cuda: String, found: Vec<String> },

    /// The adapter or device is not Vulkan's.
    #[error(
        "wgpu runs on its {backend:?} back end, but CUDA shares textures only with Vulkan; choose the adapter with \
         `texref_wgpu::request_adapter`"
    )]
    OtherBackend { backend: wgpu::Backend },

    /// The adapter or device is another GPU than the context's.
    #[error(
        "wgpu runs on {adapter}, which is another GPU than {cuda}; choose the adapter with \
         `texref_wgpu::request_adapter`"
    )]
    OtherAdapter { adapter: String, cuda: String },

    /// The adapter's driver cannot export memory or timeline semaphores.
    #[error("{adapter} lacks {needed}, which sharing needs; update its driver and the Vulkan loader")]
    OldDriver { adapter: String, needed: String },

    /// The device was opened without an extension.
    #[error("the device was opened without {extension}; open it with `texref_wgpu::request_device`")]
    MissingExtension { extension: String },

    /// The queue is not the device's.
    #[error("the queue belongs to another device; pass the two that one `request_device` returned")]
    OtherQueue,

    /// wgpu refused a descriptor, or failed to open a device.
    #[error("wgpu cannot make this {object}: {reason}")]
    Refused { object: &'static str, reason: String },

    /// A descriptor's dimension or size is not that of the Rust type's shape.
    #[error(
        "the texture is {dimension:?} of the size {size:?}, but a `{shape:?}` is {expected}; change one of them"
    )]
    OtherShape { dimension: wgpu::TextureDimension, size: [u32; 3], shape: ShapeKind, expected: &'static str },

    /// CUDA cannot use that format.
    #[error(
        "CUDA has no texel type for {format:?}; use colours in 1, 2 or 4 channels of 8, 16 or 32 bits, Rgb10a2Unorm, or \
         BC1 to BC7"
    )]
    UnknownFormat { format: wgpu::TextureFormat },

    /// CUDA cannot use a texture with that property.
    #[error("CUDA cannot use a texture that is {property}; {fix}")]
    NotShareable { property: &'static str, fix: &'static str },

    /// The texture has been destroyed.
    #[error(
        "the texture was destroyed through one of its `wgpu::Texture`s; drop the `SharedTexture` instead"
    )]
    Destroyed,

    /// wgpu did not take a submission.
    #[error(
        "wgpu's device is lost, so it cannot hand the texture over; open another, and share a new texture"
    )]
    DeviceLost,

    /// Vulkan failed.
    #[error("`{call}` failed with {code}")]
    Vulkan { call: &'static str, code: String },
}

impl Error {
    /// wgpu's errors tell the value and the limit in their sources.
    pub(crate) fn refused(object: &'static str, error: &dyn std::error::Error) -> Self {
        let causes = iter::successors(Some(error), |error| error.source()).map(ToString::to_string);
        Self::Refused { object, reason: Vec::from_iter(causes).join(": ") }
    }

    pub(crate) fn vulkan(call: &'static str) -> impl Fn(ash::vk::Result) -> Self {
        move |code| Self::Vulkan { call, code: format!("VK_{code:?}") }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Lets `?` mix cudarc's calls with this crate's.
impl From<texref::cudarc::driver::DriverError> for Error {
    fn from(error: texref::cudarc::driver::DriverError) -> Self {
        Self::Cuda(error.into())
    }
}
