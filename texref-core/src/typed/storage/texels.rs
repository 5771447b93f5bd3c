//! What arrays, mip levels and pitched memory have in common.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::sys::CUarray;
use cudarc::driver::{CudaContext, CudaStream};
use texref_types::rules::kind::Array;
use texref_types::*;

use super::region::{Region, RegionMut};
use super::rgb::{RgbElement, RgbMemory, Rgba};
use super::sides::{CopySource, CopyTarget};
use super::traits::Storage;
use super::transfer::{PinnedBuffer, Transfer};
use crate::copy::run::{self, Side};
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::area::Area;
use crate::memory::outside_work;
use crate::memory::part::Part;
use crate::plan::sampler_state::Resource;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::view::guard::NoGuard;
use crate::view::storage::{ErasedStorage, StorageKind};

/// The texels of an array, of one mip level, or of pitched memory.
///
/// [`CudaArray`](crate::CudaArray) and [`CudaPitched`](crate::CudaPitched) dereference to it, as `Vec` does to a
/// slice. Like a slice it is unsized, so that a level cannot be moved out of its chain.
///
/// # Copies
///
/// A copy is ordered after earlier conflicting uses of both sides, on whatever stream, and before later ones. It
/// is finished with host memory when it returns. Between two device sides, which may be of different contexts, it is
/// only queued, once texref's kernel is loaded and tried.
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let image = CudaPitched::<u8>::zeros(&stream, [64, 64])?;
/// let mut stack = CudaArray::<u8, D2Layered>::zeros(&stream, [16, 16, 8])?;
/// stack.layer_mut(3)?.copy_from(&stream, &image.region([32, 0], [16, 16])?)?;
/// # Ok::<(), Error>(())
/// ```
pub struct Texels<Texel, Shape, Kind, Unsized: ?Sized = [()]> {
    pub(crate) allocation: Arc<Allocation>,
    pub(crate) level: usize,
    #[allow(clippy::type_complexity)]
    types: PhantomData<fn() -> (Texel, Shape, Kind)>,
    _unsized: Unsized,
}

/// [`Texels`] as their owner holds them.
pub(super) type Held<T, S, K> = Texels<T, S, K, [(); 0]>;

impl<T, S, K> Held<T, S, K> {
    pub(super) fn new(allocation: Arc<Allocation>, level: usize) -> Self {
        Self { allocation, level, types: PhantomData, _unsized: [] }
    }

    /// Any other levels have been dropped.
    pub(super) fn into_allocation(self) -> Allocation {
        Arc::into_inner(self.allocation).expect("only its levels share an allocation")
    }
}

impl<T, S, K> Texels<T, S, K> {
    /// The context that the memory belongs to.
    pub fn context(&self) -> &Arc<CudaContext> {
        &self.allocation.context.cuda
    }

    /// The extent, in texels.
    pub fn extent(&self) -> S::Extent
    where
        S: Shape,
    {
        extent_of::<S>(self.allocation.level_size(self.level))
    }

    pub(crate) fn area(&self) -> Area<'_> {
        Area::whole(&self.allocation, self.level)
    }

    /// Overwrites every texel from host, pinned or device memory, or from other storage of the same extent.
    #[doc(alias = "cuMemcpy3D", alias = "cuMemcpy2D", alias = "cuMemcpyHtoA", alias = "upload")]
    pub fn copy_from(
        &mut self,
        stream: &Arc<CudaStream>,
        source: &(impl CopySource<T> + ?Sized),
    ) -> Result<()> {
        RegionMut::new(self.area()).copy_from(stream, source)
    }

    /// Copies every texel into host, pinned or device memory, or into other storage of the same extent.
    #[doc(alias = "cuMemcpyAtoH", alias = "download")]
    pub fn copy_to(
        &self,
        stream: &Arc<CudaStream>,
        target: &mut (impl CopyTarget<T> + ?Sized),
    ) -> Result<()> {
        Region::new(self.area()).copy_to(stream, target)
    }

    /// Overwrites every texel from RGB pixels in a host or device slice, and makes it opaque.
    ///
    /// The slice holds `[T; 3]`, or `T` with three to a pixel. Its rows may have any width and alignment. In a
    /// [`Strided`](crate::Strided) slice, [`Pitch::Texels`](crate::Pitch::Texels) counts pixels.
    ///
    /// ```no_run
    /// # use texref_core::*;
    /// # let stream = context(0)?.default_stream();
    /// let frame = stream.alloc_zeros::<f32>(641 * 480 * 3)?;
    /// let mut image = CudaArray::<[f32; 4], D2>::zeros(&stream, [641, 480])?;
    /// image.copy_from_rgb(&stream, &frame)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn copy_from_rgb<P: RgbElement<T::Scalar>>(
        &mut self,
        stream: &Arc<CudaStream>,
        source: &(impl CopySource<P> + RgbMemory + ?Sized),
    ) -> Result<()>
    where
        T: Rgba,
    {
        RegionMut::<T>::new(self.area()).copy_from_rgb(stream, source)
    }

    /// Copies every texel without its alpha, into a slice that [`copy_from_rgb`](Self::copy_from_rgb) would take.
    pub fn copy_to_rgb<P: RgbElement<T::Scalar>>(
        &self,
        stream: &Arc<CudaStream>,
        target: &mut (impl CopyTarget<P> + RgbMemory + ?Sized),
    ) -> Result<()>
    where
        T: Rgba,
    {
        Region::<T>::new(self.area()).copy_to_rgb(stream, target)
    }

    /// Queues an upload of every texel, and returns without waiting. An error frees the buffer.
    #[doc(alias = "cuMemcpy3DAsync", alias = "cuMemcpy2DAsync")]
    pub fn copy_from_async(
        &mut self,
        stream: &Arc<CudaStream>,
        source: PinnedBuffer<T>,
    ) -> Result<Transfer<T>> {
        RegionMut::new(self.area()).copy_from_async(stream, source)
    }

    /// Queues a download of every texel, and returns without waiting. An error frees the buffer.
    pub fn copy_to_async(&self, stream: &Arc<CudaStream>, target: PinnedBuffer<T>) -> Result<Transfer<T>> {
        Region::new(self.area()).copy_to_async(stream, target)
    }

    /// Downloads every texel: x fastest, then y, then depth, layer or face.
    pub fn to_vec(&self, stream: &Arc<CudaStream>) -> Result<Vec<T>>
    where
        T: Pod,
    {
        Region::new(self.area()).to_vec(stream)
    }

    /// Sets every texel to `value`.
    pub fn fill(&mut self, stream: &Arc<CudaStream>, value: T) -> Result<()>
    where
        T: Pod,
    {
        RegionMut::new(self.area()).fill(stream, value)
    }

    /// Orders every later use, and the drop, after what other code has queued on `producer` so far. Call it once a
    /// decoder, say, has queued its writes through the memory's raw handle. The stream may be of any context.
    pub fn written_on(&mut self, producer: &Arc<CudaStream>) -> Result<()> {
        outside_work::written(Stream::new(producer)?, [self.memory()])
    }

    /// Makes `stream` wait for every use so far, so that other code or a graph can read or write the memory there.
    ///
    /// The next use, or the drop, follows all that `stream` has queued by then. If that would be more than this memory's
    /// work, end it sooner with [`written_on`](Self::written_on).
    pub fn lend_to(&mut self, stream: &Arc<CudaStream>) -> Result<()> {
        outside_work::lend(Stream::new(stream)?, [self.memory()])
    }

    pub(crate) fn memory(&self) -> (&Allocation, Part) {
        (&self.allocation, Part::Level(self.level))
    }
}

impl<T, S: Shape, K> Texels<T, S, K> {
    /// The box of `extent` texels that starts at `origin`, to copy from.
    pub fn region(&self, origin: S::Position, extent: S::Position) -> Result<Region<'_, T>> {
        self.boxed(origin, extent).map(Region::new)
    }

    /// The box of `extent` texels that starts at `origin`, to copy into or fill.
    pub fn region_mut(&mut self, origin: S::Position, extent: S::Position) -> Result<RegionMut<'_, T>> {
        self.boxed(origin, extent).map(RegionMut::new)
    }

    /// One layer, to copy from. A layer of [`CubeLayered`] has six faces.
    pub fn layer(&self, layer: usize) -> Result<Region<'_, T>>
    where
        S: LayeredShape,
    {
        self.area().layer(layer).map(Region::new)
    }

    /// One layer, to copy into or fill.
    pub fn layer_mut(&mut self, layer: usize) -> Result<RegionMut<'_, T>>
    where
        S: LayeredShape,
    {
        self.area().layer(layer).map(RegionMut::new)
    }

    fn boxed(&self, origin: S::Position, extent: S::Position) -> Result<Area<'_>> {
        Area::of_texels(
            &self.allocation,
            self.level,
            S::KIND.spread(origin.as_ref(), 0),
            S::KIND.spread(extent.as_ref(), 1),
        )
    }
}

impl<T, K> Texels<T, Cube, K> {
    /// One face, to copy from.
    pub fn face(&self, face: Face) -> Region<'_, T> {
        Region::new(self.area().face(face))
    }

    /// One face, to copy into or fill.
    pub fn face_mut(&mut self, face: Face) -> RegionMut<'_, T> {
        RegionMut::new(self.area().face(face))
    }
}

impl<T, K> Texels<T, CubeLayered, K> {
    /// One face of one layer, to copy from.
    pub fn face(&self, layer: usize, face: Face) -> Result<Region<'_, T>> {
        Ok(Region::new(self.area().layer(layer)?.face(face)))
    }

    /// One face of one layer, to copy into or fill.
    pub fn face_mut(&mut self, layer: usize, face: Face) -> Result<RegionMut<'_, T>> {
        Ok(RegionMut::new(self.area().layer(layer)?.face(face)))
    }
}

impl<T, S, U> Texels<T, S, Array<U>> {
    /// The driver's handle. texref does not order work that is queued through it, so from now on the drop
    /// of an array that it made waits for the whole device. [`lend_to`](Self::lend_to) orders such work.
    pub fn cu_array(&self) -> CUarray {
        self.allocation.expose();
        let Resource::Array(array) = self.area().resource() else { unreachable!("the kind is `Array`") };
        array
    }
}

impl<T, S, K> fmt::Debug for Texels<T, S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.area().fmt(f)
    }
}

impl<T, S, K> Sealed for Texels<T, S, K> {}

#[diagnostic::do_not_recommend]
impl<T, S, K> Storage for Texels<T, S, K> {
    type Texel = T;
    type Shape = S;
    type Kind = K;
    type ViewGuard<'a> = NoGuard;

    #[inline]
    fn source(&self) -> ErasedStorage<'_> {
        ErasedStorage(StorageKind::Owned(&self.allocation, Part::Level(self.level)))
    }
}

#[diagnostic::do_not_recommend]
impl<T, S, K> CopySource<T> for Texels<T, S, K> {
    fn side(&self) -> Result<Side<'_>> {
        Ok(self.area().into())
    }
}

#[diagnostic::do_not_recommend]
impl<T, S, K> CopyTarget<T> for Texels<T, S, K> {
    fn side_mut(&mut self) -> Result<Side<'_>> {
        Ok(self.area().into())
    }
}

/// Fills every level of new memory with zeros.
pub(super) fn zeroed(stream: &Arc<CudaStream>, allocation: Allocation) -> Result<Allocation> {
    let zero = &[0; 16][..allocation.format.size()];
    allocation
        .levels(Part::Chain)
        .try_for_each(|level| run::fill(stream, Area::whole(&allocation, level), zero))?;
    Ok(allocation)
}

/// Makes the owner of one level stand for its [`Texels`].
macro_rules! owns_texels {
    ([$($parameter:ident),*] $owner:ty => $texel:ty, $shape:ty, $kind:ty) => {
        impl<$($parameter),*> std::ops::Deref for $owner {
            type Target = Texels<$texel, $shape, $kind>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<$($parameter),*> std::ops::DerefMut for $owner {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        }

        impl<$($parameter),*> std::fmt::Debug for $owner {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<$($parameter),*> $crate::sealed::Sealed for $owner {}

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::typed::storage::traits::Storage for $owner {
            type Texel = $texel;
            type Shape = $shape;
            type Kind = $kind;
            type ViewGuard<'a> = $crate::view::guard::NoGuard;

            #[inline]
            fn source(&self) -> $crate::view::storage::ErasedStorage<'_> {
                (**self).source()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::typed::storage::sides::CopySource<$texel> for $owner {
            fn side(&self) -> $crate::error::Result<$crate::copy::run::Side<'_>> {
                (**self).side()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> $crate::typed::storage::sides::CopyTarget<$texel> for $owner {
            fn side_mut(&mut self) -> $crate::error::Result<$crate::copy::run::Side<'_>> {
                (**self).side_mut()
            }
        }
    };
}
pub(super) use owns_texels;
