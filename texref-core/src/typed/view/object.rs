//! Texture objects and surface objects.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUsurfObject, CUtexObject};
use texref_types::Descriptor;
use texref_types::DeviceHandle;
use texref_types::{NoMipmaps, Unnormalized, Unset};

use crate::error::Result;
use crate::plan::linear::Offset;
use crate::plan::object_cache::InUse;
use crate::plan::sampler_state::{Resource, SamplerState};
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::sys::object;
use crate::typed::declaration::sampling::Sampling;
use crate::view::attach::Attachment;
use crate::view::guard::{NoGuard, ViewGuard, ViewStream};
use crate::view::storage::ErasedStorage;

/// A texture object: a kernel argument that borrows its storage for one stream.
///
/// Its type is what a kernel sees: the value that a fetch returns, the shape, the coordinates, and whether it has
/// mip levels and gathers. It fits a `cudaTextureObject_t` parameter, or the declaration's type.
///
/// The storage keeps the driver's object, so making the same view again costs a look-up.
///
/// # Launching
///
/// cudarc's `launch` cannot check that it runs on [`stream`](Self::stream), so that is one of its safety
/// conditions.
///
/// ```no_run
/// # use texref_core::*;
/// # use texref_core::cudarc::driver::*;
/// # fn run(f: CudaFunction, cfg: LaunchConfig) -> Result<()> {
/// # let stream = context(0)?.default_stream();
/// let array = CudaArray::<f32, D2>::zeros(&stream, [640, 480])?;
/// let src = TextureBuilder::<f32, D2>::new().set_array(&array).object(&stream)?;
/// unsafe { src.stream().launch_builder(&f).arg(&src).launch(cfg) }?;
/// # Ok(()) }
/// ```
#[must_use = "a view does nothing until it is passed to a launch"]
#[doc(alias = "CUtexObject", alias = "cudaTextureObject_t", alias = "cuTexObjectDestroy")]
pub struct TextureObject<
    'a,
    Value,
    Shape,
    Coords = Unnormalized,
    Mipmaps = NoMipmaps,
    Gather = Unset,
    Guard = NoGuard,
> {
    pub(crate) device: DeviceHandle,
    pub(crate) sampling: Sampling,
    border_color: [u32; 4],
    stream: ViewStream<'a>,
    pub(crate) in_use: InUse,
    _guard: Guard,
    #[allow(clippy::type_complexity)]
    types: PhantomData<fn() -> (Value, Shape, Coords, Mipmaps, Gather)>,
}

impl<'a, V, S, C, L, G, H> TextureObject<'a, V, S, C, L, G, H> {
    /// Inlined, a declaration's options are constants, and their checks fold away.
    #[inline(always)]
    pub(crate) fn new(
        stream: &'a Arc<CudaStream>,
        source: ErasedStorage<'a>,
        descriptor: &Descriptor,
        offset: Offset,
    ) -> Result<Self>
    where
        H: ViewGuard<'a>,
    {
        let descriptor = &source.resolve(descriptor);
        let (mut attachment, sampler) =
            Attachment::texture(Stream::new(stream)?, source, descriptor, offset)?;
        let (device, in_use) = attachment.object(Some(&sampler))?;
        let sampling = Sampling::of(descriptor);
        Ok(Self {
            device: sampling.mark(device),
            sampling,
            border_color: sampler.border_color,
            stream: ViewStream::new(stream),
            in_use,
            _guard: H::new(attachment.memory_use.for_view()),
            types: PhantomData,
        })
    }

    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }

    /// The driver's handle, valid while this view lives.
    pub fn cu_tex_object(&self) -> CUtexObject {
        self.device.handle
    }

    /// Asks the driver for the object's memory.
    #[doc(alias = "cuTexObjectGetResourceDesc")]
    pub fn resource(&self) -> Result<Resource> {
        // SAFETY: the view keeps the object, which is of its stream's context.
        unsafe { object::texture_resource(self.stream().context(), self.device.handle) }
    }

    /// Asks the driver for the object's sampler. The border colour is the one that was set, because the driver
    /// reports zero for any.
    #[doc(alias = "cuTexObjectGetTextureDesc")]
    pub fn sampler(&self) -> Result<SamplerState> {
        // SAFETY: the view keeps the object, which is of its stream's context.
        let state = unsafe { object::texture_sampler(self.stream().context(), self.device.handle) }?;
        Ok(SamplerState { border_color: self.border_color, ..state })
    }
}

impl<V, S, C, L, G, H> fmt::Debug for TextureObject<'_, V, S, C, L, G, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TextureObject").field(&self.device).finish()
    }
}

/// A surface object: a kernel argument that borrows an array exclusively, for one
/// stream. It fits a `cudaSurfaceObject_t` parameter, or the declaration's type.
///
/// The array keeps the driver's object, and destroys it when it is dropped. Launch it as a [`TextureObject`] is.
///
/// ```no_run
/// # use texref_core::*;
/// # use texref_core::cudarc::driver::*;
/// # fn run(f: CudaFunction, cfg: LaunchConfig) -> Result<()> {
/// # let stream = context(0)?.default_stream();
/// let mut array = CudaArray::<f32, D2, LoadStore>::zeros(&stream, [640, 480])?;
/// let mut dst = SurfaceBuilder::<f32, D2>::new().set_array(&mut array).object(&stream)?;
/// unsafe { stream.launch_builder(&f).arg(&mut dst).launch(cfg) }?;
/// let written = array.to_vec(&stream)?;
/// # Ok(()) }
/// ```
#[must_use = "a view does nothing until it is passed to a launch"]
#[doc(alias = "CUsurfObject", alias = "cudaSurfaceObject_t", alias = "cuSurfObjectDestroy")]
pub struct SurfaceObject<'a, Texel, Shape> {
    pub(crate) device: DeviceHandle,
    stream: ViewStream<'a>,
    types: PhantomData<fn() -> (Texel, Shape)>,
}

impl<'a, T, S> SurfaceObject<'a, T, S> {
    /// The source is an exclusively borrowed array.
    #[inline]
    pub(crate) fn new(stream: &'a Arc<CudaStream>, source: ErasedStorage<'a>) -> Result<Self> {
        let mut attachment = Attachment::owned(Stream::new(stream)?, source, Access::Write)?;
        let (device, _) = attachment.object(None)?;
        attachment.memory_use.for_view();
        Ok(Self { device, stream: ViewStream::new(stream), types: PhantomData })
    }

    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }

    /// The driver's handle, valid while this view lives.
    pub fn cu_surf_object(&self) -> CUsurfObject {
        self.device.handle
    }

    /// Asks the driver for the object's memory.
    #[doc(alias = "cuSurfObjectGetResourceDesc")]
    pub fn resource(&self) -> Result<Resource> {
        // SAFETY: the view keeps the object, which is of its stream's context.
        unsafe { object::surface_resource(self.stream().context(), self.device.handle) }
    }
}

impl<T, S> fmt::Debug for SurfaceObject<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SurfaceObject").field(&self.device).finish()
    }
}
