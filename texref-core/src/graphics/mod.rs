//! Images that CUDA shares with a graphics API.

mod acquired;
mod channel_order;
mod exported;
mod external_image;
mod gpu;
mod graphics_image;
mod semaphore;
mod vulkan_format;

pub use self::acquired::Acquired;
pub use self::channel_order::ChannelOrder;
pub use self::exported::ExportedImage;
pub use self::external_image::ExternalImage;
pub use self::gpu::device_uuid;
pub use self::graphics_image::GraphicsImage;
pub use self::semaphore::ExternalSemaphore;
pub use crate::error::sharing::SharingError;
