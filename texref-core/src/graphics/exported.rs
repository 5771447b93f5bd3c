//! What Vulkan's side knows of an image, and whether that suits a Rust type.

use texref_types::rules::StoredAs;
use texref_types::{ArrayShape, Format, Shape, Usage};

use super::channel_order::ChannelOrder;
use super::vulkan_format;
use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::plan::dyn_format;
use crate::plan::extent::{self, ArrayPlan};
use crate::plan::limits::Limits;
use crate::sys::graphics::memory::Placement;

/// How a Vulkan image of the shape `S` was created. An exported handle carries none of this.
#[derive(Debug)]
pub struct ExportedImage<S: Shape> {
    /// The `deviceUUID` of its GPU.
    pub device_uuid: [u8; 16],
    /// Its `VkFormat`.
    pub format: i32,
    /// Its `extent`, and its `arrayLayers` as the shape counts them.
    pub extent: S::Extent,
    /// Its `mipLevels`.
    pub levels: usize,
    /// Whether it has the usage `COLOR_ATTACHMENT`.
    pub is_color_attachment: bool,
    /// The `allocationSize` of its memory.
    pub memory_size: u64,
    /// The `memoryOffset` at which it is bound.
    pub offset: u64,
    /// Whether its memory was allocated with a `VkMemoryDedicatedAllocateInfo`.
    pub is_dedicated: bool,
}

impl<S: Shape> Clone for ExportedImage<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Shape> Copy for ExportedImage<S> {}

/// An image that was checked against its Rust type, the device and its memory.
pub(super) struct ImportPlan {
    pub chain: ArrayPlan,
    pub placement: Placement,
    /// With its encoding.
    pub format: Format,
    pub order: ChannelOrder,
}

impl<S: ArrayShape> ExportedImage<S> {
    pub(super) fn plan<T: StoredAs<S, U>, U: Usage>(&self, limits: &Limits) -> Result<ImportPlan> {
        let &Self { levels, is_color_attachment, memory_size, offset, is_dedicated, .. } = self;
        let (format, order) = vulkan_format::texels_of(self.format)?;
        if T::IS_DYN {
            dyn_format::check(format, T::STORED, S::KIND)?;
        } else if format.linear() != T::STORED {
            return Err(SharingError::OtherFormat { found: format.linear(), expected: T::STORED }.into());
        }
        let size = S::KIND.size(self.extent.as_ref());
        let chain = ArrayPlan {
            format: format.linear(),
            shape: S::KIND,
            size,
            usage: U::FLAGS,
            levels: Some(levels),
        };
        extent::array(&chain, limits)?;
        let level_bytes =
            |level| extent::packed_bytes(format.elements(S::KIND.level_size(size, level)), format.size());
        let needed = (0..levels).map(level_bytes).sum::<Result<usize>>()? as u64;
        if is_dedicated && offset != 0 {
            Err(SharingError::DedicatedOffset { offset }.into())
        } else if needed > memory_size.saturating_sub(offset) {
            Err(SharingError::MemoryTooSmall { needed, offset, size: memory_size }.into())
        } else {
            let placement = Placement { memory_size, offset, is_dedicated, is_color_attachment };
            Ok(ImportPlan { chain, placement, format, order })
        }
    }
}
