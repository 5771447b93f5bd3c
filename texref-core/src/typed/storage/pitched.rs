//! Pitched linear memory.

use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaContext, CudaSlice, CudaStream};
use texref_types::DeviceHandle;
use texref_types::rules::Regroups;
use texref_types::rules::kind::Pitched;
use texref_types::{D2, Texel};

use super::foreign::{over_slice, with_owner};
use super::refusal::NotConverted;
use super::sides::CopySource;
use super::texels::{Held, Texels, owns_texels, zeroed};
use super::traits::Storage;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::owned_slice;
use crate::plan::foreign::Rows;
use crate::plan::linear::Pitch;
use crate::sync::stream::Stream;
use crate::typed::view::pointer::PitchedPointer;

/// An image in linear memory, with its rows padded so that a 2D texture can read it. Kernels can also read and
/// write it: declare the parameter as `&CudaPitched<T>` or `&mut CudaPitched<T>` in `kernels!`, and take a
/// `texref::Pitched<const T>` or `texref::Pitched<T>`, which knows the pitch.
///
/// Copies, regions and `fill` are the methods of [`Texels`]. It may be dropped while work that uses it is
/// queued. Its memory goes to [a pool](crate::set_pool_limit), unless it came from [`from_raw`](Self::from_raw) or
/// [`from_device_slice`](Self::from_device_slice).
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
    /// of memory that it made waits for the whole device. [`lend_to`](Texels::lend_to) orders such work.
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

    pub(crate) fn new(allocation: Allocation) -> Self {
        Self(Held::new(Arc::new(allocation), 0))
    }

    fn allocate(stream: &Arc<CudaStream>, [width, height]: [usize; 2]) -> Result<Allocation>
    where
        T: Texel,
    {
        Allocation::pitched(Stream::new(stream)?, T::FORMAT, [width, height, 1])
    }

    fn rows(&self) -> (CUdeviceptr, usize) {
        self.allocation.rows().expect("the kind is `Pitched`")
    }
}

#[allow(clippy::result_large_err, reason = "an error gives back what the call took")]
impl<T> CudaPitched<T> {
    /// Uses rows that other code allocated, such as a decoder's surface.
    ///
    /// `owner` is whatever keeps them alive. Dropping the storage never waits: the owner is dropped at once if the
    /// storage's work is done, and otherwise on a thread of texref's as soon as it is. An error gives the owner back.
    ///
    /// Copies and kernels take any address and pitch that are whole texels. A texture also needs the device's
    /// alignments, usually 512 bytes for the address and 32 for the pitch, and says so when it is made.
    ///
    /// ```no_run
    /// # use texref_core::*;
    /// # let (ctx, (address, pitch, surface)) = (context(0)?, (0, 1280, ()));
    /// # let camera_stream = ctx.new_stream()?;
    /// // SAFETY: `surface` keeps the rows alive, and the camera's only write to them is queued on its stream.
    /// let mut depth = unsafe { CudaPitched::<u16>::from_raw(&ctx, address, [640, 480], Pitch::Bytes(pitch), surface) }?;
    /// depth.written_on(&camera_stream)?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ForeignError`](crate::ForeignError) if the driver knows no such memory on the context's device.
    ///
    /// # Safety
    ///
    /// `context` can reach the rows, which stay alive until `owner` is dropped, and are writable if texref is to write
    /// them. The caller orders other work on them against texref's, as [`lend_to`](crate::Texels::lend_to) and
    /// [`written_on`](crate::Texels::written_on) do. That includes work through other storage over the same memory.
    pub unsafe fn from_raw<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        address: CUdeviceptr,
        extent: [usize; 2],
        pitch: Pitch,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>>
    where
        T: Texel,
    {
        // SAFETY: the caller promises the same.
        let wrap = |context| unsafe {
            Allocation::foreign_rows(context, address, Rows::image(T::FORMAT, extent, pitch)?)
        };
        with_owner(context, owner, wrap).map(Self::new)
    }

    /// Makes storage of one of cudarc's slices without a copy, ordered after cudarc's uses of it. The last row needs no
    /// padding, and the alignments are those of [`from_raw`](Self::from_raw). An error gives the slice back.
    ///
    /// ```no_run
    /// # use texref_core::*;
    /// # let stream = context(0)?.default_stream();
    /// let mut grid = CudaPitched::<f32>::from_device_slice(stream.alloc_zeros::<f32>(64 * 48)?, [64, 48], Pitch::Texels(64))?;
    /// grid.region_mut([8, 8], [4, 4])?.fill(&stream, 1.0)?;
    /// let slice = grid.into_device_slice::<f32>()?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_device_slice<Element: Regroups<T> + 'static>(
        slice: CudaSlice<Element>,
        extent: [usize; 2],
        pitch: Pitch,
    ) -> Result<Self, NotConverted<CudaSlice<Element>>>
    where
        T: Texel,
    {
        over_slice(slice, Rows::image(T::FORMAT, extent, pitch)).map(Self::new)
    }

    /// Gives back the slice that [`from_device_slice`](Self::from_device_slice) took, without waiting. cudarc's later
    /// uses of it follow the storage's.
    pub fn into_device_slice<Element: 'static>(self) -> Result<CudaSlice<Element>, NotConverted<Self>> {
        // SAFETY: it is dropped here.
        NotConverted::keeping(unsafe { owned_slice::take_back(&[&self.allocation]) }, self)
            .map(|(slice, _)| slice)
    }
}
