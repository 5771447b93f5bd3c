//! What a launch takes for each kind of parameter.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::Descriptor;
use texref_types::DeviceHandle;
use texref_types::rules::{SameShape, SameTexel};

use super::launch::{Argument, Launch};
use super::rules::SameObject;
use crate::error::{Error, Result};
use crate::memory::storage_use::MemoryUse;
use crate::plan::linear::Offset;
use crate::plan::object_cache::InUse;
use crate::plan::sampler_state::SamplerState;
use crate::plan::uses::Access;
use crate::sync::slice_use::SliceUse;
use crate::sync::stream::Stream;
use crate::sys::slice::{SliceBorrow, device_memory};
use crate::typed::declaration::sampling::Sampling;
use crate::typed::declaration::surface::Surface;
use crate::typed::declaration::texture::{ObjectOf, StorageFor, Texture};
use crate::typed::rules::surface::SurfaceStorage;
use crate::typed::storage::traits::Storage;
use crate::typed::view::object::{SurfaceObject, TextureObject};
use crate::view::attach::{Attachment, same_context};
use crate::view::storage::ErasedStorage;

impl<'a> Argument<'a> {
    /// Where the driver finds the parameter's bytes.
    #[inline]
    pub fn address(&self) -> *mut c_void {
        address_of(&self.device)
    }

    #[inline]
    pub(super) fn new(device: DeviceHandle, memory_use: Option<MemoryUse<'a>>) -> Self {
        Self { device, _in_use: InUse::default(), memory_use: Cell::new(memory_use) }
    }

    #[inline]
    fn bound(memory_use: MemoryUse<'a>) -> Self {
        Self::new(DeviceHandle::default(), Some(memory_use))
    }

    #[inline(always)]
    pub(crate) fn texture(
        launch: &Launch<'a>,
        source: ErasedStorage<'a>,
        descriptor: &Descriptor,
        offset: Offset,
    ) -> Result<Self> {
        let descriptor = &source.resolve(descriptor);
        let (attachment, sampler) = Attachment::texture(launch.tracked()?, source, descriptor, offset)?;
        let mut argument = Self::object(attachment, Some(&sampler))?;
        argument.device = Sampling::of(descriptor).mark(argument.device);
        Ok(argument)
    }

    /// The storage is an array that nothing else borrows.
    #[inline(always)]
    pub(crate) fn surface(launch: &Launch<'a>, array: ErasedStorage<'a>) -> Result<Self> {
        Self::object(Attachment::owned(launch.tracked()?, array, Access::Write)?, None)
    }

    #[inline(always)]
    fn object(mut attachment: Attachment<'a>, sampler: Option<&SamplerState>) -> Result<Self> {
        let (device, _in_use) = attachment.object(sampler)?;
        Ok(Self { device, _in_use, memory_use: Cell::new(Some(attachment.memory_use)) })
    }

    /// A view has ordered its storage itself, for its own stream.
    #[inline]
    pub(super) fn view(launch: &Launch<'_>, device: DeviceHandle, stream: &Arc<CudaStream>) -> Result<Self> {
        if !launch.tracked()?.is_same(stream) {
            return Err(Error::WrongStream);
        }
        Ok(Self::new(device, None))
    }

    #[inline]
    pub(super) fn slice(stream: Stream<'a>, range: SliceBorrow<'a>) -> Result<Self> {
        same_context(stream, "slice", range.memory().home().context())?;
        let slice = SliceUse::new(stream, range)?;
        let device = DeviceHandle { handle: slice.address(), ..DeviceHandle::default() };
        Ok(Self::new(device.with_bytes(slice.bytes()), Some(MemoryUse::Slice(slice))))
    }
}

/// Where the driver finds a value's bytes.
#[inline]
pub fn address_of<T>(value: &T) -> *mut c_void {
    ptr::from_ref(value).cast_mut().cast()
}

/// Declares a trait for the arguments of one kind of parameter.
macro_rules! roles {
    ($($(#[$attribute:meta])* $role:ident<$declared:ident> for $borrow:ty;)*) => {$(
        $(#[$attribute])*
        ///
        /// Only texref implements it.
        pub trait $role<$declared: ?Sized> {
            #[doc(hidden)]
            fn argument<'a>(self: $borrow, launch: &mut Launch<'a>, position: usize) -> Result<Argument<'a>>;
        }
    )*};
}
roles! {
    /// What a `kernels!` launch takes for a texture `&D`: storage, which is sampled as declared, or any
    /// [`TextureObject`] or [`OwnedTexture`](crate::OwnedTexture) of its type.
    ///
    /// Such an object has its own sampler. The launch refuses one that would make the kernel's methods wrong, with
    /// [`Error::ReadModeMismatch`] or [`Error::FilterMismatch`].
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&{D}` parameter cannot take a `{Self}`",
        label = "not what the kernel reads",
        note = "pass the texture's storage, or an object with its value type, shape, coordinates, levels and `gather`"
    )]
    Input<D> for &'a Self;

    /// What a `kernels!` launch takes for `&TextureTable<D>`: a table of `D` over any storage, or its view.
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&TextureTable<{D}>` parameter cannot take a `{Self}`",
        label = "not a table of that declaration",
        note = "put owned textures in a `TextureTable<{D}>`, and pass that"
    )]
    TableInput<D> for &'a Self;

    /// What a `kernels!` launch takes for a surface `&mut D`: an array or a mip level, or a [`SurfaceObject`] of its
    /// texel and shape.
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&mut {D}` parameter cannot take a `{Self}`",
        label = "not what the kernel writes",
        note = "pass a `LoadStore` array, or an object with the surface's texel type and shape"
    )]
    Output<D> for &'a mut Self;

    /// What a `kernels!` launch binds to a texture `#[reference] &D`: its storage.
    #[diagnostic::on_unimplemented(
        message = "a reference cannot be bound to a `{Self}`",
        label = "not storage",
        note = "pass the array or device slice itself; the launch binds it as `{D}` declares"
    )]
    ReferenceInput<D> for &'a Self;

    /// What a `kernels!` launch binds to a surface `#[reference] &mut D`: an array or a mip level.
    #[diagnostic::on_unimplemented(
        message = "a reference cannot be bound to a `{Self}`",
        label = "not an array",
        note = "pass the `LoadStore` array itself; the launch binds it"
    )]
    ReferenceOutput<D> for &'a mut Self;

    /// What a `kernels!` launch takes for `&[T]`: any of cudarc's device memory, a [`CudaLinear`](crate::CudaLinear), or a
    /// [`PitchedPointer`](crate::PitchedPointer).
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&[{T}]` parameter cannot take a `{Self}`",
        label = "not a device slice of that element type",
        note = "pass a `CudaSlice<{T}>` or a view of one; upload host data with `clone_htod`",
        note = "padded rows need their pitch: declare `&CudaPitched<{T}>`, or pass `pointer(&stream)?` and the \
                `pitch()`"
    )]
    SliceInput<T> for &'a Self;

    /// What a `kernels!` launch takes for `&mut [T]`: any of cudarc's device memory that can be written, a
    /// [`CudaLinear`](crate::CudaLinear), or a
    /// [`PitchedPointer`](crate::PitchedPointer) that writes.
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&mut [{T}]` parameter cannot take a `{Self}`",
        label = "not a writable device slice of that element type",
        note = "pass a `CudaSlice<{T}>` or a mutable view of one",
        note = "padded rows need their pitch: declare `&mut CudaPitched<{T}>`, or pass `pointer_mut(&stream)?` and the \
                `pitch()`"
    )]
    SliceOutput<T> for &'a mut Self;

    /// What a `kernels!` launch takes for `&CudaPitched<T>`: a [`CudaPitched`](crate::CudaPitched) or a
    /// [`PitchedView`](crate::PitchedView).
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&CudaPitched<{T}>` parameter cannot take a `{Self}`",
        label = "not pitched memory of that texel type",
        note = "pass a `CudaPitched<{T}>`, or a slice viewed with `as_pitched`"
    )]
    PitchedInput<T> for &'a Self;

    /// What a `kernels!` launch takes for `&mut CudaPitched<T>`: a [`CudaPitched`](crate::CudaPitched).
    #[diagnostic::on_unimplemented(
        message = "a kernel's `&mut CudaPitched<{T}>` parameter cannot take a `{Self}`",
        label = "not writable pitched memory of that texel type",
        note = "pass a `CudaPitched<{T}>`; for a slice, declare `&mut [{T}]`"
    )]
    PitchedOutput<T> for &'a mut Self;
}

impl<D: Texture, St: Storage + StorageFor<D> + ?Sized> Input<D> for St {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, position: usize) -> Result<Argument<'a>> {
        Argument::texture(launch, self.source(), &D::builder().descriptor(), launch.offset(position))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture, V, S, C, L, G, H> Input<D> for TextureObject<'_, V, S, C, L, G, H>
where
    TextureObject<'static, V, S, C, L, G>: SameObject<ObjectOf<'static, D>>,
{
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        self.sampling.check::<D>()?;
        Argument::view(launch, self.device, self.stream())
    }
}

impl<D: Surface, St: Storage + SurfaceStorage<D::Texel, D::Shape> + ?Sized> Output<D> for St {
    #[inline]
    fn argument<'a>(&'a mut self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Argument::surface(launch, St::source(self))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Surface, T: SameTexel<D::Texel>, S: SameShape<D::Shape>> Output<D> for SurfaceObject<'_, T, S> {
    #[inline]
    fn argument<'a>(&'a mut self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Argument::view(launch, self.device, self.stream())
    }
}

impl<D: Texture, St: Storage + StorageFor<D> + ?Sized> ReferenceInput<D> for St {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, position: usize) -> Result<Argument<'a>> {
        let (stream, descriptor) = (launch.tracked()?, D::builder().descriptor());
        let reference = launch.texture_reference(position);
        Ok(Argument::bound(reference.attach(stream, self.source(), &descriptor, Offset::Ignored)?.memory_use))
    }
}

impl<D: Surface, St: Storage + SurfaceStorage<D::Texel, D::Shape> + ?Sized> ReferenceOutput<D> for St {
    #[inline]
    fn argument<'a>(&'a mut self, launch: &mut Launch<'a>, position: usize) -> Result<Argument<'a>> {
        let stream = launch.tracked()?;
        Ok(Argument::bound(launch.surface_reference(position).attach(stream, St::source(self))?.memory_use))
    }
}

/// Memory that a kernel can read as a pointer to `T`. The roles go through it, to keep its impls out of their errors.
pub trait Readable<T> {
    fn pointer<'a>(&'a self, launch: &Launch<'a>) -> Result<Argument<'a>>;
}

/// Memory that a kernel can write through a pointer to `T`.
pub trait Writable<T> {
    fn pointer<'a>(&'a mut self, launch: &Launch<'a>) -> Result<Argument<'a>>;
}

#[diagnostic::do_not_recommend]
impl<T, M: Readable<T>> SliceInput<T> for M {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        self.pointer(launch)
    }
}

#[diagnostic::do_not_recommend]
impl<T, M: Writable<T>> SliceOutput<T> for M {
    #[inline]
    fn argument<'a>(&'a mut self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        self.pointer(launch)
    }
}

macro_rules! readable {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Readable<$element> for $memory {
            #[inline]
            fn pointer<'a>(&'a self, launch: &Launch<'a>) -> Result<Argument<'a>> {
                Argument::slice(launch.tracked()?, SliceBorrow::Shared(self))
            }
        }
    )*};
}
device_memory!(readable: readable);

macro_rules! writable {
    ($([$($generics:tt)*] $memory:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Writable<$element> for $memory {
            #[inline]
            fn pointer<'a>(&'a mut self, launch: &Launch<'a>) -> Result<Argument<'a>> {
                Argument::slice(launch.tracked()?, SliceBorrow::Exclusive(self))
            }
        }
    )*};
}
device_memory!(writable: writable);
