//! Pitched linear memory.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUdeviceptr;
use texref_types::DeviceHandle;
use texref_types::rules::kind::Pitched;
use texref_types::{D2, Texel};

use super::sides::CopySource;
use super::texels::{Held, Texels, owns_texels, zeroed};
use super::traits::Storage;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::plan::sampler_state::Resource;
use crate::sync::stream::Stream;
use crate::typed::view::pointer::PitchedPointer;

/// An image in linear memory, with its rows padded so that a 2D texture can read it. Kernels can also read and
/// write it: declare the parameter as `&CudaPitched<T>` or `&mut CudaPitched<T>` in `kernels!`, and take a
/// `texref::Pitched<const T>` or `texref::Pitched<T>`, which knows the pitch.
///
/// Copies, regions and `fill` are the methods of [`Texels`]. It may be dropped while work that uses it is
/// queued. Its memory goes to [a pool](crate::set_pool_limit).
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let packed = stream.alloc_zeros::<f32>(641 * 480)?;
/// let image = CudaPitched::from_slice(&stream, [641, 480], &packed)?;
/// let object = TextureBuilder::<f32, D2>::new().set_address_2d(&image).object(&stream)?;
/// # Ok::<(), Error>(())
/// ```
pub struct CudaPitched<T>(Held<T, D2, Pitched>);

owns_texels!([T] CudaPitched<T> => T, D2, Pitched);

impl<T> CudaPitched<T> {
    /// Makes an image of zeros.
    #[doc(alias = "cuMemAllocPitch", alias = "cudaMallocPitch")]
    pub fn zeros(stream: &Arc<CudaStream>, extent: [usize; 2]) -> Result<Self>
    where
        T: Texel,
    {
        zeroed(stream, Self::allocate(stream, extent)?).map(Self::new)
    }

    /// Makes an image from host or device texels, row by row.
    pub fn from_slice(
        stream: &Arc<CudaStream>,
        extent: [usize; 2],
        texels: &(impl CopySource<T> + ?Sized),
    ) -> Result<Self>
    where
        T: Texel,
    {
        let mut image = Self::new(Self::allocate(stream, extent)?);
        image.copy_from(stream, texels)?;
        Ok(image)
    }

    /// The bytes from one row to the next.
    pub fn pitch(&self) -> usize {
        self.rows().1
    }

    /// The address of the first texel. texref does not order work that is queued through it, so from now on the drop
    /// waits for the whole device.
    pub fn cu_device_ptr(&self) -> CUdeviceptr {
        self.allocation.expose();
        self.rows().0
    }

    /// The memory as a kernel's `const T*` argument, for launches on `stream`. Pass the pitch beside it.
    pub fn pointer<'a>(&'a self, stream: &'a Arc<CudaStream>) -> Result<PitchedPointer<'a, T>> {
        PitchedPointer::new(stream, Self::source(self), self.device(), self.pitch())
    }

    /// The memory as a kernel's `T*` argument, for launches on `stream`. Pass the pitch beside it.
    pub fn pointer_mut<'a>(&'a mut self, stream: &'a Arc<CudaStream>) -> Result<PitchedPointer<'a, T, true>> {
        PitchedPointer::new(stream, Self::source(self), self.device(), self.pitch())
    }

    /// What a kernel receives for it.
    #[inline]
    pub(crate) fn device(&self) -> DeviceHandle {
        let (address, pitch) = self.rows();
        let extent @ [width, height] = self.extent();
        DeviceHandle::pitched(address, extent, pitch)
            .with_bytes((height - 1) * pitch + width * size_of::<T>())
    }

    fn new(allocation: Allocation) -> Self {
        Self(Held::new(Arc::new(allocation), 0))
    }

    fn allocate(stream: &Arc<CudaStream>, [width, height]: [usize; 2]) -> Result<Allocation>
    where
        T: Texel,
    {
        Allocation::pitched(Stream::new(stream)?, T::FORMAT, [width, height, 1])
    }

    fn rows(&self) -> (CUdeviceptr, usize) {
        let Resource::Pitched { address, pitch, .. } = self.area().resource() else {
            unreachable!("the kind is `Pitched`")
        };
        (address, pitch)
    }
}
