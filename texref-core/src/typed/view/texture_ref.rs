//! Texture references, and their bindings.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use cudarc::driver::sys::{CUarray, CUdeviceptr, CUmipmappedArray, CUtexref};
use cudarc::driver::{CudaContext, CudaFunction, CudaStream};
use texref_types::Descriptor;
use texref_types::*;

use crate::error::{Error, Result};
use crate::plan::linear::Offset;
use crate::plan::rebind::{ReferenceState, rebind};
use crate::plan::sampler_state::TextureFlags;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::sys::reference::TexRef;
use crate::view::attach::Attachment;
use crate::view::guard::{NoGuard, ViewGuard, ViewStream};
use crate::view::storage::{ErasedStorage, StorageKind};

/// The origin of a reference that is a global of a module.
#[derive(Debug)]
pub enum InModule {}

/// The origin of a reference from [`TextureRef::create`].
#[derive(Debug)]
pub enum Created {}
impl Sealed for Created {}

/// The reference is the program's to destroy.
#[diagnostic::on_unimplemented(
    message = "a module's texture reference cannot be destroyed",
    label = "it belongs to the module, and goes when that is unloaded",
    note = "drop the `TextureRef` to give up its ownership"
)]
pub trait Destroyable: Sealed {}
#[diagnostic::do_not_recommend]
impl Destroyable for Created {}

/// A border colour read back from the driver, in the type that a fetch returns. Absent channels are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BorderValue {
    /// For a texture that reads floats.
    Floats([f32; 4]),
    /// For a texture that reads signed integers.
    Signed([i32; 4]),
    /// For a texture that reads unsigned integers.
    Unsigned([u32; 4]),
}

/// The one owner of a texture reference. It keeps the reference's module alive.
///
/// A builder's or a declaration's `bind` sets it, and the getters ask the driver. The driver may ignore a setting
/// that the bound memory has no use for, such as a level bias without a mip chain, and then report an earlier one.
///
/// ```no_run
/// # use texref_core::*;
/// # use texref_core::cudarc::driver::*;
/// # fn run(f: CudaFunction, cfg: LaunchConfig) -> Result<()> {
/// # let stream = context(0)?.default_stream();
/// let array = CudaArray::<f32, D2>::zeros(&stream, [640, 480])?;
/// let mut photo = TextureRef::from_function(&f, "photo")?;
/// let builder = TextureBuilder::<f32, D2>::new().set_filter_mode(Linear).set_array(&array);
/// let bound = builder.bind(&stream, &mut photo)?;
/// unsafe { stream.launch_builder(&f).arg(&bound).launch(cfg) }?;
/// assert_eq!(bound.filter_mode()?, FilterMode::Linear);
/// # Ok(()) }
/// ```
#[doc(alias = "CUtexref")]
pub struct TextureRef<Origin = InModule> {
    reference: TexRef,
    /// What the last bind asked for, unless it failed.
    known: Option<ReferenceState>,
    origin: PhantomData<Origin>,
}

impl TextureRef {
    /// Takes ownership of the reference `name` in the module of `function`.
    ///
    /// # Errors
    ///
    /// [`Error::MissingReference`], and [`Error::ReferenceOwned`] until an earlier owner is dropped.
    #[doc(alias = "cuModuleGetTexRef")]
    pub fn from_function(function: &CudaFunction, name: &str) -> Result<Self> {
        TexRef::in_module(function, name).map(Self::new)
    }
}

impl TextureRef<Created> {
    /// Makes a reference outside any module, which is destroyed on drop. It can be bound and read back, but no
    /// kernel can see it.
    #[doc(alias = "cuTexRefCreate")]
    pub fn create(context: &Arc<CudaContext>) -> Result<Self> {
        TexRef::create(context).map(Self::new)
    }
}

impl<Origin> TextureRef<Origin> {
    pub(crate) fn new(reference: TexRef) -> Self {
        Self { reference, known: None, origin: PhantomData }
    }

    /// Begins a use of the storage, and makes the reference read it as the descriptor says.
    #[inline(always)]
    pub(crate) fn attach<'a>(
        &mut self,
        stream: Stream<'a>,
        source: ErasedStorage<'a>,
        descriptor: &Descriptor,
        offset: Offset,
    ) -> Result<Attachment<'a>> {
        if !self.reference.is_in(stream.context()) {
            return Err(Error::ContextMismatch { part: "texture reference" });
        }
        let descriptor = &source.resolve(descriptor);
        if descriptor.lacks_alpha {
            return Err(Error::ReferenceLacksAlpha { format: descriptor.format });
        }
        let (attachment, sampler) = Attachment::texture(stream, source, descriptor, offset)?;
        if let StorageKind::Owned(allocation, _) = source.0 {
            allocation.admit_reference(&sampler)?;
        }
        let state = ReferenceState { format: descriptor.format, memory: attachment.memory, sampler };
        // SAFETY: the attachment borrows the memory, and both are of the stream's context.
        rebind(&mut self.known, state, |step| unsafe { self.reference.set(step) })?;
        Ok(attachment)
    }

    /// Destroys a created reference, as dropping it does, and reports a failure.
    #[doc(alias = "cuTexRefDestroy")]
    pub fn destroy(self) -> Result<()>
    where
        Origin: Destroyable,
    {
        self.reference.destroy()
    }

    /// The driver's handle. Setting state through it misleads later binds, which skip what they set before.
    pub fn cu_texref(&self) -> CUtexref {
        self.reference.handle
    }

    /// The base of the bound linear or pitched memory, if it is of that kind.
    #[doc(alias = "cuTexRefGetAddress")]
    pub fn address(&self) -> Result<Option<CUdeviceptr>> {
        self.reference.address()
    }

    /// The bound array or mip level, if it is of that kind.
    #[doc(alias = "cuTexRefGetArray")]
    pub fn array(&self) -> Result<Option<CUarray>> {
        self.reference.array()
    }

    /// The bound mip chain, if it is of that kind.
    #[doc(alias = "cuTexRefGetMipmappedArray")]
    pub fn mipmapped_array(&self) -> Result<Option<CUmipmappedArray>> {
        self.reference.mipmapped_array()
    }

    /// The address mode along x, y and z. Axes that the shape lacks are `Clamp`.
    ///
    /// The driver's getter is only for x and y, so z is that of the last `bind`, or `Clamp` before any.
    #[doc(alias = "cuTexRefGetAddressMode")]
    pub fn address_mode(&self) -> Result<[AddressMode; 3]> {
        let z = self.known.map_or(AddressMode::Clamp, |state| state.sampler.address[2]);
        Ok([self.reference.address_mode(0)?, self.reference.address_mode(1)?, z])
    }

    /// The filter within a level.
    #[doc(alias = "cuTexRefGetFilterMode")]
    pub fn filter_mode(&self) -> Result<FilterMode> {
        self.reference.filter_mode()
    }

    /// The flags, which hold the coordinates and the read mode.
    #[doc(alias = "cuTexRefGetFlags")]
    pub fn flags(&self) -> Result<TextureFlags> {
        self.reference.flags()
    }

    /// The range of coordinates.
    pub fn coords(&self) -> Result<CoordMode> {
        self.flags().map(TextureFlags::coords)
    }

    /// How texels become values.
    pub fn read_mode(&self) -> Result<ReadMode> {
        Ok(self.flags()?.read_mode(self.format()?))
    }

    /// The stored texel type.
    #[doc(alias = "cuTexRefGetFormat")]
    pub fn format(&self) -> Result<Format> {
        self.reference.format()
    }

    /// The most samples along the long axis of a footprint.
    #[doc(alias = "cuTexRefGetMaxAnisotropy")]
    pub fn max_anisotropy(&self) -> Result<u32> {
        self.reference.max_anisotropy()
    }

    /// The filter between levels.
    #[doc(alias = "cuTexRefGetMipmapFilterMode")]
    pub fn mipmap_filter_mode(&self) -> Result<FilterMode> {
        self.reference.mipmap_filter_mode()
    }

    /// What is added to each level of detail.
    #[doc(alias = "cuTexRefGetMipmapLevelBias")]
    pub fn mipmap_level_bias(&self) -> Result<f32> {
        self.reference.level_bias()
    }

    /// The least and greatest level of detail. The greatest is at most the chain's last level.
    #[doc(alias = "cuTexRefGetMipmapLevelClamp")]
    pub fn mipmap_level_clamp(&self) -> Result<(f32, f32)> {
        self.reference.level_clamp()
    }

    /// The border colour. The driver takes none while no axis has a border, so it is then that of the last `bind`.
    #[doc(alias = "cuTexRefGetBorderColor")]
    pub fn border_color(&self) -> Result<BorderValue> {
        let color = match self.known {
            Some(state) if !state.sampler.has_border() => state.sampler.border_color.map(f32::from_bits),
            _ => self.reference.border_color()?,
        };
        Ok(match self.read_mode()?.fetched(self.format()?) {
            Fetched::Float | Fetched::Scaled => BorderValue::Floats(color),
            Fetched::Signed => BorderValue::Signed(bytemuck::cast(color)),
            Fetched::Unsigned => BorderValue::Unsigned(bytemuck::cast(color)),
        })
    }
}

impl<Origin> fmt::Debug for TextureRef<Origin> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TextureRef").field(&self.cu_texref()).finish()
    }
}

/// A bound texture reference, which borrows the reference and the storage for one stream. It has the getters of
/// [`TextureRef`].
///
/// Pass it to the launch with `.arg(&binding)`. That pushes no parameter, but holds the borrows until the launch is
/// queued. Launch it as a [`TextureObject`](crate::TextureObject) is.
#[must_use = "pass the binding to the launch, or nothing keeps its storage alive"]
pub struct TextureBinding<'a, Origin = InModule, Guard = NoGuard> {
    reference: &'a TextureRef<Origin>,
    stream: ViewStream<'a>,
    _guard: Guard,
}

impl<'a, Origin, H> TextureBinding<'a, Origin, H> {
    /// Binds, and returns a `Buffer`'s offset too.
    #[inline]
    pub(crate) fn new(
        stream: &'a Arc<CudaStream>,
        source: ErasedStorage<'a>,
        descriptor: &Descriptor,
        offset: Offset,
        reference: &'a mut TextureRef<Origin>,
    ) -> Result<(Self, usize)>
    where
        H: ViewGuard<'a>,
    {
        let Attachment { memory_use, offset, .. } =
            reference.attach(Stream::new(stream)?, source, descriptor, offset)?;
        Ok((
            Self { reference, stream: ViewStream::new(stream), _guard: H::new(memory_use.for_view()) },
            offset,
        ))
    }

    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }
}

impl<Origin, H> Deref for TextureBinding<'_, Origin, H> {
    type Target = TextureRef<Origin>;

    fn deref(&self) -> &Self::Target {
        self.reference
    }
}

impl<Origin, H> fmt::Debug for TextureBinding<'_, Origin, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TextureBinding").field(self.reference).finish()
    }
}
