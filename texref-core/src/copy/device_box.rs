//! The device's side of a copy, as a type that only a check can make.

use cudarc::driver::CudaContext;
use cudarc::driver::sys::CUdeviceptr;
use texref_types::Size;

use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::area::Area;
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::linear::Strides;
use crate::plan::sampler_state::Resource;
use crate::plan::split::SubBox;
use crate::plan::uses::Access;
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;

/// A box that lies inside device memory. It borrows a use of that memory, which outlasts the work that is queued
/// for it on that use's stream. Users' mistakes are refused earlier, so a box that does not fit is a panic.
#[derive(Clone, Copy)]
pub(crate) struct DeviceBox<'a> {
    stream: Stream<'a>,
    start: Start<'a>,
    size: Size,
    texel_bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    /// `origin` is in bytes, rows and slices.
    Array {
        allocation: &'a Allocation,
        level: usize,
        origin: Size,
    },
    Linear {
        context: &'a CudaContext,
        address: CUdeviceptr,
        strides: Strides,
    },
}

impl<'a> DeviceBox<'a> {
    /// The level that `storage` uses, or the first of them.
    #[inline(always)]
    pub fn of_storage(storage: &'a StorageUse<'_>) -> Self {
        let (allocation, part) = storage.memory();
        let level = allocation.levels(part).start;
        let start = match allocation.resource(Part::Level(level)) {
            Resource::Pitched { address, pitch, extent: [_, height], .. } => {
                let strides = Strides { row: pitch, slice: pitch * height };
                Start::Linear { context: &allocation.context.cuda, address, strides }
            }
            _ => Start::Array { allocation, level, origin: [0; 3] },
        };
        let (size, texel_bytes) = (Area::whole(allocation, level).size, allocation.format.size());
        Self { stream: storage.stream(), start, size, texel_bytes }
    }

    /// A slice's bytes, as one row.
    #[inline]
    pub fn of_slice(slice: &'a SliceUse<'_>) -> Self {
        let size = [slice.bytes(), 1, 1];
        let start = Start::Linear {
            context: slice.context(),
            address: slice.address(),
            strides: Strides::packed(size, 1),
        };
        Self { stream: slice.stream(), start, size, texel_bytes: 1 }
    }

    /// A box with those strides, that many bytes into this one, which is one row of linear memory.
    #[inline]
    pub fn laid_out(self, skipped: usize, strides: Strides, size: Size, texel_bytes: usize) -> Self {
        let (Start::Linear { context, address, .. }, [_, 1, 1]) = (self.start, self.size) else {
            unreachable!("it is one row of linear memory")
        };
        assert!(skipped + strides.span(size, texel_bytes) <= self.row_bytes());
        Self {
            start: Start::Linear { context, address: address + skipped as u64, strides },
            size,
            texel_bytes,
            ..self
        }
    }

    /// Runs `work` on new packed memory of this box's size and context, with texels of that many bytes.
    pub fn with_scratch<R>(
        self,
        texel_bytes: usize,
        work: impl FnOnce(DeviceBox<'_>) -> Result<R>,
    ) -> Result<R> {
        let [width, height, depth] = self.size;
        let scratch = Allocation::scratch(self.stream, [width * texel_bytes, height, depth])?;
        let writing = StorageUse::new(self.stream, &scratch, Part::Level(0), Access::Write)?;
        work(DeviceBox::of_storage(&writing).regrouped(texel_bytes))
    }

    /// A box inside this one.
    #[inline(always)]
    pub fn part(mut self, SubBox { origin: offset @ [x, y, z], size }: SubBox) -> Self {
        assert!((0..3).all(|axis| size[axis] > 0 && offset[axis] + size[axis] <= self.size[axis]));
        match &mut self.start {
            Start::Array { origin, .. } => {
                *origin = [origin[0] + x * self.texel_bytes, origin[1] + y, origin[2] + z]
            }
            Start::Linear { address, strides, .. } => {
                *address += strides.offset(offset, self.texel_bytes) as u64
            }
        }
        Self { size, ..self }
    }

    /// The same bytes, as texels of another size.
    pub fn regrouped(self, texel_bytes: usize) -> Self {
        let ([_, height, depth], row_bytes) = (self.size, self.row_bytes());
        assert!(row_bytes.is_multiple_of(texel_bytes));
        Self { size: [row_bytes / texel_bytes, height, depth], texel_bytes, ..self }
    }

    /// The same rows of an array, from its first column on.
    pub fn widened_to_first_column(mut self) -> Self {
        if let Start::Array { origin: [x, ..], .. } = &mut self.start {
            self.size[0] += std::mem::take(x) / self.texel_bytes;
        }
        self
    }

    #[inline]
    pub fn stream(self) -> Stream<'a> {
        self.stream
    }

    #[inline]
    pub fn start(self) -> Start<'a> {
        self.start
    }

    #[inline]
    pub fn size(self) -> Size {
        self.size
    }

    #[inline]
    pub fn texel_bytes(self) -> usize {
        self.texel_bytes
    }

    #[inline]
    pub fn row_bytes(self) -> usize {
        self.size[0] * self.texel_bytes
    }

    /// The strides of its texels with no padding.
    #[inline]
    pub fn packed(self) -> Strides {
        Strides::packed(self.size, self.texel_bytes)
    }

    /// The bytes of its texels, packed.
    #[inline]
    pub fn bytes(self) -> usize {
        self.packed().slice * self.size[2]
    }

    /// Whether a copy on this box's stream may have `other` as its other side.
    #[inline]
    pub fn matches(self, other: DeviceBox<'_>) -> bool {
        self.size == other.size && self.stream.is_same(other.stream.cuda())
    }

    /// Whether a kernel of that context can read and write it.
    #[inline]
    pub fn is_open_to_kernels(self, of: &CudaContext) -> bool {
        match self.start {
            Start::Array { allocation, .. } => {
                allocation.allows_surfaces && allocation.context.cuda.cu_ctx() == of.cu_ctx()
            }
            Start::Linear { context, .. } => context.cu_ctx() == of.cu_ctx(),
        }
    }
}
