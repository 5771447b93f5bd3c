//! Kernel arguments that texref neither orders nor keeps alive, for graphs.

use std::fmt;
use std::marker::PhantomData;

use cudarc::driver::DeviceRepr;
use texref_types::DeviceHandle;
use texref_types::{FilterMode, ReadMode, Shape, ShapeKind};

use super::declaration::sampling::Sampling;
use super::declaration::texture::Texture;
use super::owned::table::{TableView, TextureTable};
use super::owned::texture::OwnedTexture;
use super::storage::linear::CudaLinear;
use super::storage::pitched::CudaPitched;
use super::storage::slices::DeviceSliceExt;
use super::storage::traits::Storage;
use super::view::object::{SurfaceObject, TextureObject};
use super::view::pointer::PitchedPointer;
use crate::error::Result;

/// A kernel argument that borrows nothing, and that a capturing stream takes. It stands for a `View` in the launches
/// of `kernels!` and of cudarc.
///
/// ```no_run
/// # use texref_core::*;
/// # use texref_core::cudarc::driver::{sys::*, *};
/// # fn run<D: Texture>(f: CudaFunction, cfg: LaunchConfig, table: TextureTable<D, CudaArray<u8, D2>>) -> Result<()> {
/// # let stream = context(0)?.new_stream()?;
/// // SAFETY: the table outlives the graph, and a view orders each replay.
/// let handle = unsafe { table.untracked() };
/// stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
/// unsafe { stream.launch_builder(&f).arg(&handle).launch(cfg) }?;
/// let graph = stream.end_capture(CUgraphInstantiate_flags(0))?.expect("a kernel was captured");
///
/// let _ordered = table.view(&stream)?;
/// graph.launch()?;
/// # Ok(()) }
/// ```
///
/// # Safety
///
/// Each function that makes one is `unsafe`. Its caller promises this for every launch and replay that uses it:
///
/// - It runs in the storage's context, and the storage has not been dropped or replaced. A table's slots may be.
/// - It is ordered against other uses of the storage. The easy way is to make a view of the storage on the replay's
///   stream, and to queue the replay before using the storage again: texref then orders it as that view's launch.
///   [`lend_to`](crate::Texels::lend_to) does the same.
/// - If it writes one level of a layered or cube chain, such a view precedes each replay. A texture over that level
///   reads a copy, which only a write that texref has seen renews.
/// - Nothing else reads or writes what it writes.
#[repr(transparent)]
pub struct Untracked<View: ?Sized> {
    pub(crate) device: DeviceHandle,
    view: PhantomData<fn(&View)>,
}

// SAFETY: it is a `DeviceHandle`.
unsafe impl<View: ?Sized> DeviceRepr for Untracked<View> {}

impl<View: ?Sized> Untracked<View> {
    fn new(device: DeviceHandle) -> Self {
        Self { device, view: PhantomData }
    }
}

impl<T> Untracked<[T]> {
    /// One of cudarc's slices or views, for a `&[T]` or `&mut [T]` parameter of `kernels!`. Call it before the capture.
    ///
    /// # Safety
    ///
    /// See [`Untracked`]. cudarc does not see these launches either; replays on the slice's own stream are in order.
    pub unsafe fn from_slice(slice: &impl DeviceSliceExt<T>) -> Self {
        let handle = slice.settle_read(slice.home()).address;
        Self::new(DeviceHandle { handle, ..DeviceHandle::default() }.with_bytes(slice.bytes()))
    }
}

impl<St: Storage, V, S, C, L, G> OwnedTexture<St, V, S, C, L, G> {
    /// The texture's handle, for a graph. It stays valid while the texels are rewritten.
    ///
    /// # Safety
    ///
    /// See [`Untracked`].
    #[allow(clippy::type_complexity)]
    pub unsafe fn untracked(&self) -> Result<Untracked<TextureObject<'static, V, S, C, L, G>>> {
        let (device, in_use) = self.handle()?;
        in_use.make_permanent();
        let descriptor = self.resolved();
        Ok(Untracked::texture(device, descriptor.shape, descriptor.sampler.read))
    }
}

impl<V, S: Shape, C, L, G> TextureObject<'_, V, S, C, L, G> {
    /// Ends the borrow, and gives a handle for a graph. The storage keeps the object until it is dropped.
    ///
    /// # Safety
    ///
    /// See [`Untracked`].
    pub unsafe fn untracked(self) -> Untracked<TextureObject<'static, V, S, C, L, G>> {
        self.in_use.make_permanent();
        Untracked::texture(self.device, S::KIND, self.sampling.read)
    }
}

/// An untracked texture must stay a bare handle, which programs put in structs. So the read mode travels to the launch's
/// check in bits that no kernel reads: of the flags, or for a `Buffer`, whose offset is there, of the depth.
#[inline]
fn spare_field(device: &mut DeviceHandle, shape: ShapeKind) -> &mut u32 {
    if shape == ShapeKind::Buffer { &mut device.extent[2] } else { &mut device.offset }
}

const READ_MODE_SHIFT: u32 = 16;

impl<V, S, C, L, G> Untracked<TextureObject<'static, V, S, C, L, G>> {
    fn texture(mut device: DeviceHandle, shape: ShapeKind, read: ReadMode) -> Self {
        *spare_field(&mut device, shape) |= (read as u32) << READ_MODE_SHIFT;
        Self::new(device)
    }

    #[inline]
    pub(crate) fn sampling(&self, shape: ShapeKind) -> Sampling {
        let spare = *spare_field(&mut { self.device }, shape);
        let scaled = [ReadMode::NormalizedFloat, ReadMode::Srgb]
            .into_iter()
            .find(|&read| read as u32 == spare >> READ_MODE_SHIFT);
        let filter = if self.device.point_filter == 0 { FilterMode::Linear } else { FilterMode::Point };
        let lacks_alpha = spare & DeviceHandle::LACKS_ALPHA != 0;
        Sampling { read: scaled.unwrap_or(ReadMode::Element), filter, lacks_alpha }
    }
}

impl<D: Texture, St: Storage> TextureTable<D, St> {
    /// The table's handle, for a graph. It stays valid while slots are rewritten, replaced, freed and filled.
    ///
    /// # Safety
    ///
    /// See [`Untracked`]. The table gets no more slots, so each [`push`](Self::push) finds a free one. After a `push`,
    /// or after a texture or its storage is assigned through [`slot_mut`](Self::slot_mut), a [`view`](Self::view) is
    /// made before the next replay.
    pub unsafe fn untracked(&self) -> Untracked<TableView<'static, D>> {
        Untracked::new(self.device())
    }
}

impl<T, S> SurfaceObject<'_, T, S> {
    /// Ends the borrow, and gives a handle for a graph. The array keeps the object until it is dropped.
    ///
    /// # Safety
    ///
    /// See [`Untracked`].
    pub unsafe fn untracked(self) -> Untracked<SurfaceObject<'static, T, S>> {
        Untracked::new(self.device)
    }
}

impl<T> CudaPitched<T> {
    /// The image for a graph, in place of a `&CudaPitched<T>` or `&mut CudaPitched<T>`.
    ///
    /// # Safety
    ///
    /// See [`Untracked`]. Its view is a [`pointer`](Self::pointer) or [`pointer_mut`](Self::pointer_mut).
    pub unsafe fn untracked(&self) -> Untracked<Self> {
        Untracked::new(self.device())
    }
}

impl<T> CudaLinear<T> {
    /// The memory for a graph, in place of a `&[T]` or `&mut [T]`.
    ///
    /// # Safety
    ///
    /// See [`Untracked`].
    pub unsafe fn untracked(&self) -> Untracked<[T]> {
        Untracked::new(self.device())
    }
}

impl<T, const WRITES: bool> PitchedPointer<'_, T, WRITES> {
    /// Ends the borrow, and gives the address for a graph. Pass the pitch beside it.
    ///
    /// # Safety
    ///
    /// See [`Untracked`].
    pub unsafe fn untracked(self) -> Untracked<[T]> {
        Untracked::new(self.device)
    }
}

impl<View: ?Sized> Clone for Untracked<View> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<View: ?Sized> Copy for Untracked<View> {}

impl<View: ?Sized> fmt::Debug for Untracked<View> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Untracked").field(&self.device).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_read_mode_travels_where_no_kernel_sees_it() {
        let device = |offset| DeviceHandle { extent: [9, 1, 1], offset, ..DeviceHandle::default() };
        let texture = Untracked::<TextureObject<'static, f32, ()>>::texture;

        // This offset of a buffer's has the bit that other shapes use as a flag.
        let buffer = texture(device(300), ShapeKind::Buffer, ReadMode::Srgb);
        let sampling = buffer.sampling(ShapeKind::Buffer);
        assert_eq!((buffer.device.offset, buffer.device.extent[0]), (300, 9));
        assert_eq!((sampling.read, sampling.lacks_alpha), (ReadMode::Srgb, false));

        let image = texture(device(DeviceHandle::LACKS_ALPHA), ShapeKind::D2, ReadMode::NormalizedFloat);
        let sampling = image.sampling(ShapeKind::D2);
        assert_eq!(
            (image.device.extent, sampling.read, sampling.lacks_alpha),
            ([9, 1, 1], ReadMode::NormalizedFloat, true)
        );
    }
}
