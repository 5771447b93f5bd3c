//! The texture builder. Its steps share a module with it, because errors would otherwise spell out each one's path.
#![allow(clippy::type_complexity, reason = "flat parameters with defaults stay out of error messages")]

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;

use super::{Consistent, MemoryState, NoMemory, Options};
use crate::check::linear::Offset;
use crate::rules::*;
use crate::view::{TextureBinding, TextureObject, TextureRef};
use crate::vocabulary::*;
use crate::{Descriptor, HostTexture, OwnedTexture, Result, Sampler, Sealed, Storage, TextureSignature};

/// Sets up a texture step by step, in the driver's words. Get one from `texture!(<T, Shape>)`, or from a
/// declaration's [`builder`](crate::Texture::builder).
///
/// 1. Optionally, [`set_format`](Self::set_format).
/// 2. One memory step: [`set_array`](Self::set_array), [`set_mipmapped_array`](Self::set_mipmapped_array),
///    [`set_address`](Self::set_address) or [`set_address_2d`](Self::set_address_2d).
/// 3. A finishing call: [`object`](Self::object) or [`bind`](Self::bind).
///
/// [`owned`](Self::owned) replaces the last two steps, and so for the CPU do [`host`](Self::host) and
/// [`host_mipmapped`](Self::host_mipmapped).
///
/// The sampler's setters go anywhere before the finishing call, which checks the rules between them.
///
/// The parameters are the texel `T`, shape `S`, memory `M`, coordinates `C`, address modes `A`, filter `F`, read
/// mode `R`, filter between levels `L`, border colour `B`, level options `V`, anisotropy `N`, seamlessness `E` and
/// gathering `G`.
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let array = CudaArray::<u8, D2>::zeros(&stream, [640, 480])?;
/// let object = TextureBuilder::<u8, D2>::new()
///     .set_coords(Normalized)
///     .set_address_mode((Wrap, Clamp))
///     .set_read_mode(NormalizedFloat)
///     .set_array(&array)
///     .object(&stream)?;
/// # Ok::<(), Error>(())
/// ```
#[must_use = "a builder does nothing until it is finished"]
pub struct TextureBuilder<
    T,
    S,
    M = NoMemory,
    C = Unnormalized,
    A = Clamp,
    F = Point,
    R = Element,
    L = NoMipmaps,
    B = Unset,
    V = Unset,
    N = Unset,
    E = Unset,
    G = Unset,
> {
    /// As set, before [`descriptor`](Self::descriptor) settles it.
    given: Descriptor,
    has_border_color: bool,
    memory: M,
    state: PhantomData<fn() -> (T, S, C, A, F, R, L, B, V, N, E, G)>,
}

impl<T, S> TextureBuilder<T, S> {
    /// A builder with the defaults, which `texture!(<T, S>)` calls.
    #[allow(clippy::new_without_default, reason = "the bounds belong on the method, for their messages")]
    pub fn new() -> Self
    where
        T: StoredAs<S>,
        S: Shape,
    {
        Self::with_sampler(Sampler::DEFAULT)
    }
}

impl<T, S, C, A, F, R, L, B, V, N, E, G> TextureBuilder<T, S, NoMemory, C, A, F, R, L, B, V, N, E, G> {
    /// The sampler must be the one that the type parameters name.
    #[inline]
    pub(crate) fn with_sampler(sampler: Sampler) -> Self
    where
        T: StoredAs<S>,
        S: Shape,
    {
        Self {
            given: Descriptor { format: T::STORED, shape: S::KIND, sampler },
            has_border_color: false,
            memory: NoMemory,
            state: PhantomData,
        }
    }
}

impl<T, S, M, C, A, F, R, L, B, V, N, E, G> TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G> {
    #[inline]
    fn change<T2, C2, A2, F2, R2, L2, B2, V2, N2, E2, G2>(
        mut self,
        change: impl FnOnce(&mut Sampler),
    ) -> TextureBuilder<T2, S, M, C2, A2, F2, R2, L2, B2, V2, N2, E2, G2> {
        change(&mut self.given.sampler);
        TextureBuilder {
            given: self.given,
            has_border_color: self.has_border_color,
            memory: self.memory,
            state: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn with_memory<M2>(
        self,
        memory: M2,
    ) -> TextureBuilder<T, S, M2, C, A, F, R, L, B, V, N, E, G> {
        TextureBuilder {
            given: self.given,
            has_border_color: self.has_border_color,
            memory,
            state: PhantomData,
        }
    }

    /// Takes the modes that a setter can change without changing the builder's type, as with a [`FilterMode`].
    #[inline]
    pub(crate) fn with_modes_of(self, Sampler { address, filter, mipmap_filter, .. }: Sampler) -> Self {
        self.change(|sampler| *sampler = Sampler { address, filter, mipmap_filter, ..*sampler })
    }

    /// The options so far, as plain data.
    #[inline]
    pub fn descriptor(&self) -> Descriptor {
        let mut descriptor = self.given;
        descriptor.sampler.read = descriptor.sampler.read.on(descriptor.format);
        // The hardware has three axes for every shape, and would blend a border into one that the shape lacks.
        descriptor.sampler.address[descriptor.shape.rank()..].fill(AddressMode::Clamp);
        let is_opaque =
            matches!(descriptor.format.compression(), Some(Compression::Bc6h | Compression::Bc6hSigned));
        if is_opaque && !self.has_border_color {
            descriptor.sampler.border_color[3] = 1.0_f32.to_bits();
        }
        descriptor
    }

    /// The line of CUDA C++ that gives the type in [`texref.cuh`](crate::headers) for the options so far the name
    /// `name`.
    pub fn cuda_alias(&self, name: &str) -> Result<String> {
        let Descriptor { format, shape, sampler } = self.descriptor();
        let Sampler { read, coords, filter, mipmap_filter, gather, .. } = sampler;
        let mipmapped = mipmap_filter.is_some();
        TextureSignature { format, shape, read, coords, filter, mipmapped, gather }.cuda_alias(name)
    }

    /// Replaces the stored texel type. It comes before the memory step.
    #[doc(alias = "cuTexRefSetFormat")]
    pub fn set_format<New: StoredAs<S>>(mut self) -> TextureBuilder<New, S, M, C, A, F, R, L, B, V, N, E, G>
    where
        M: FormatIsOpen,
    {
        self.given.format = New::STORED;
        self.change(|_| ())
    }

    /// Sets the range of coordinates: [`Unnormalized`] or [`Normalized`].
    #[doc(alias = "cuTexRefSetFlags")]
    pub fn set_coords<New: Coords>(
        self,
        _: New,
    ) -> TextureBuilder<T, S, M, New::Checked, A, F, R, L, B, V, N, E, G> {
        self.change(|sampler| sampler.coords = New::MODE)
    }

    /// Sets what lies outside the texture: one mode for every axis, or a tuple with one for each.
    #[doc(alias = "cuTexRefSetAddressMode")]
    pub fn set_address_mode<New: Addresses>(
        self,
        modes: New,
    ) -> TextureBuilder<T, S, M, C, New::Checked, F, R, L, B, V, N, E, G> {
        self.change(|sampler| sampler.address = modes.modes())
    }

    /// Sets the filter within a level: [`Point`], [`Linear`] or a [`FilterMode`].
    #[doc(alias = "cuTexRefSetFilterMode")]
    pub fn set_filter_mode<New: Filter>(
        self,
        filter: New,
    ) -> TextureBuilder<T, S, M, C, A, New::Checked, R, L, B, V, N, E, G> {
        self.change(|sampler| sampler.filter = filter.mode())
    }

    /// Sets how texels become values: [`Element`], [`NormalizedFloat`], [`Srgb`] or [`AsFloat`].
    #[doc(alias = "cuTexRefSetFlags")]
    pub fn set_read_mode<New: Read>(
        self,
        _: New,
    ) -> TextureBuilder<T, S, M, C, A, F, New::Checked, L, B, V, N, E, G> {
        self.change(|sampler| sampler.read = New::MODE)
    }

    /// Makes the texture mipmapped, with this filter between levels. Every level is reachable by default.
    #[doc(alias = "cuTexRefSetMipmapFilterMode")]
    pub fn set_mipmap_filter_mode<New: Filter>(
        self,
        filter: New,
    ) -> TextureBuilder<T, S, M, C, A, F, R, New::Checked, B, V, N, E, G> {
        self.change(|sampler| sampler.mipmap_filter = Some(filter.mode()))
    }

    /// Sets the colour of the border, in the type that a fetch returns: `[f32; 4]` for a normalized `[u8; 4]`.
    ///
    /// It is stored in the texture's format. So it is rounded to that precision, and the finishing call gives
    /// [`Error::BorderOutOfRange`](crate::Error::BorderOutOfRange) for a value that no texel can read as.
    #[doc(alias = "cuTexRefSetBorderColor")]
    pub fn set_border_color<Color: Texel>(
        mut self,
        color: Color,
    ) -> TextureBuilder<T, S, M, C, A, F, R, L, BorderColor<Color>, V, N, E, G> {
        let word = |channel| color.channels().get(channel).map_or(0, |value: &Color::Scalar| value.to_word());
        self.has_border_color = true;
        self.change(|sampler| sampler.border_color = std::array::from_fn(word))
    }

    /// Sets what is added to each level of detail, explicit ones included: from -15 to 15.
    #[doc(alias = "cuTexRefSetMipmapLevelBias")]
    pub fn set_mipmap_level_bias(
        self,
        bias: f32,
    ) -> TextureBuilder<T, S, M, C, A, F, R, L, B, LevelOptions, N, E, G> {
        self.change(|sampler| sampler.level_bias = bias)
    }

    /// Keeps the level of detail in `min..=max`. The chain must have the level `min`; `max` may lie past its end.
    #[doc(alias = "cuTexRefSetMipmapLevelClamp")]
    pub fn set_mipmap_level_clamp(
        self,
        min: f32,
        max: f32,
    ) -> TextureBuilder<T, S, M, C, A, F, R, L, B, LevelOptions, N, E, G> {
        self.change(|sampler| sampler.level_clamp = [min, max])
    }

    /// Sets the most samples that a fetch with gradients takes along its long axis: from 1 to 16.
    #[doc(alias = "cuTexRefSetMaxAnisotropy")]
    pub fn set_max_anisotropy(
        self,
        samples: u32,
    ) -> TextureBuilder<T, S, M, C, A, F, R, L, B, V, MaxAnisotropy, E, G> {
        self.change(|sampler| sampler.max_anisotropy = samples)
    }

    /// Blends across the edges of a cube's faces. For objects only.
    #[doc(alias = "CU_TRSF_SEAMLESS_CUBEMAP")]
    pub fn set_seamless(self) -> TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, Seamless, G> {
        self.change(|sampler| sampler.seamless = true)
    }

    /// Lets kernels gather one channel of four texels. For [`D2`] storage with the [`Gather`] usage.
    pub fn set_gather(self) -> TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, Gather> {
        self.change(|sampler| sampler.gather = true)
    }
}

impl<T, S, M, C, A, F, R, L, B, V, N, E, G> TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G> {
    /// Reads an array, or one level of a mip chain.
    #[doc(alias = "cuTexRefSetArray")]
    pub fn set_array<St>(self, storage: &St) -> TextureBuilder<T, S, &St, C, A, F, R, L, B, V, N, E, G>
    where
        M: MemoryIsOpen,
        St: Storage<Texel: SameTexel<T>, Kind: IsArray<Checked: ShapeFor<St::Shape, S>>> + ?Sized,
    {
        self.with_memory(storage)
    }

    /// Reads a mip chain. The texture needs a filter between levels too.
    #[doc(alias = "cuTexRefSetMipmappedArray")]
    pub fn set_mipmapped_array<St>(
        self,
        storage: &St,
    ) -> TextureBuilder<T, S, &St, C, A, F, R, L, B, V, N, E, G>
    where
        M: MemoryIsOpen,
        St: Storage<Texel: SameTexel<T>, Kind: IsMipChain<Checked: ShapeFor<St::Shape, S>>> + ?Sized,
    {
        self.with_memory(storage)
    }

    /// Reads one of cudarc's slices or views, as a [`Buffer`](crate::Buffer).
    #[doc(alias = "cuTexRefSetAddress")]
    pub fn set_address<St>(self, storage: &St) -> TextureBuilder<T, S, &St, C, A, F, R, L, B, V, N, E, G>
    where
        M: MemoryIsOpen,
        St: Storage<Texel: SameTexel<T>, Kind: IsLinearMemory<Checked: ShapeFor<St::Shape, S>>> + ?Sized,
    {
        self.with_memory(storage)
    }

    /// Reads a [`CudaPitched`](crate::CudaPitched), or a slice viewed with
    /// [`as_pitched`](crate::DeviceSliceExt::as_pitched).
    #[doc(alias = "cuTexRefSetAddress2D")]
    pub fn set_address_2d<St>(self, storage: &St) -> TextureBuilder<T, S, &St, C, A, F, R, L, B, V, N, E, G>
    where
        M: MemoryIsOpen,
        St: Storage<Texel: SameTexel<T>, Kind: IsPitched<Checked: ShapeFor<St::Shape, S>>> + ?Sized,
    {
        self.with_memory(storage)
    }
}

impl<T: Values, S, M: MemoryState, C, A, F, R: Read, L: MipmapFilter, B, V, N, E, G>
    TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
    /// Makes a texture object, for launches on `stream`.
    #[doc(alias = "cuTexObjectCreate", alias = "cudaCreateTextureObject")]
    #[inline]
    pub fn object<'a>(
        self,
        stream: &'a Arc<CudaStream>,
    ) -> Result<TextureObject<'a, R::Value<T>, S, C, L::Levels, G, M::Hold<'a>>>
    where
        Self: Consistent,
        M: HasMemory<'a, Kind: KindFor<S, L, G>>,
    {
        let descriptor = self.descriptor();
        TextureObject::new(stream, self.memory.into_source(), &descriptor, Offset::Ignored)
    }

    /// Like [`object`](Self::object), but takes a slice that is not aligned, and returns the texels that each
    /// fetch must add to its index. The types of `texref.cuh` add them themselves.
    pub fn object_with_offset<'a>(
        self,
        stream: &'a Arc<CudaStream>,
    ) -> Result<(TextureObject<'a, R::Value<T>, S, C, L::Levels, G, M::Hold<'a>>, usize)>
    where
        Self: Consistent,
        M: HasMemory<'a, Kind: KindFor<S, L, G>>,
    {
        let descriptor = self.descriptor();
        let object = TextureObject::new(stream, self.memory.into_source(), &descriptor, Offset::Added)?;
        let offset = object.device.offset as usize;
        Ok((object, offset))
    }

    /// Binds a reference, for launches on `stream`. No fetch sees a setting of an earlier bind.
    #[doc(alias = "cudaBindTexture", alias = "cudaBindTexture2D", alias = "cudaBindTextureToArray")]
    #[inline]
    pub fn bind<'a, Origin>(
        self,
        stream: &'a Arc<CudaStream>,
        reference: &'a mut TextureRef<Origin>,
    ) -> Result<TextureBinding<'a, Origin, M::Hold<'a>>>
    where
        Self: Consistent,
        M: HasMemory<'a, Kind: KindFor<S, L, G>>,
        E: WorksOnReference,
    {
        let descriptor = self.descriptor();
        Ok(TextureBinding::new(stream, self.memory.into_source(), &descriptor, Offset::Ignored, reference)?.0)
    }

    /// Like [`bind`](Self::bind), but takes a slice that is not aligned, and returns the texels that each fetch
    /// must add to its index.
    pub fn bind_with_offset<'a, Origin>(
        self,
        stream: &'a Arc<CudaStream>,
        reference: &'a mut TextureRef<Origin>,
    ) -> Result<(TextureBinding<'a, Origin, M::Hold<'a>>, usize)>
    where
        Self: Consistent,
        M: HasMemory<'a, Kind: KindFor<S, L, G>>,
        E: WorksOnReference,
    {
        let descriptor = self.descriptor();
        TextureBinding::new(stream, self.memory.into_source(), &descriptor, Offset::Added, reference)
    }
}

impl<T: Values, S: Shape, M, C, A, F, R: Read, L: MipmapFilter, B, V, N, E, G>
    TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
    /// Makes a texture that owns `storage`, in place of a memory step and a finishing call.
    pub fn owned<St>(self, storage: St) -> Result<OwnedTexture<St, R::Value<T>, S, C, L::Levels, G>>
    where
        Self: Consistent,
        M: MemoryIsOpen,
        St: Storage<Texel: SameTexel<T>, Kind: ShapeFor<St::Shape, S> + KindFor<S, L, G>> + Ownable,
    {
        OwnedTexture::new(storage, self.descriptor())
    }

    /// Makes the CPU twin, in place of a memory step and a finishing call. The texels are packed: x fastest, then
    /// y, then depth, layer or face.
    pub fn host(
        self,
        texels: &[T],
        extent: S::Extent,
    ) -> Result<HostTexture<'_, R::Value<T>, S, L::Levels, G>>
    where
        Self: Consistent,
        T: Plain + Uncompressed,
        M: MemoryIsOpen,
        L::Levels: IsOneLevel,
    {
        HostTexture::new(self.descriptor(), [texels], extent)
    }

    /// Makes the CPU twin of a mipmapped texture from the texels of each level, largest first.
    pub fn host_mipmapped<'a>(
        self,
        levels: impl IntoIterator<Item = &'a (impl AsRef<[T]> + ?Sized + 'a)>,
        extent: S::Extent,
    ) -> Result<HostTexture<'a, R::Value<T>, S, L::Levels, G>>
    where
        Self: Consistent,
        T: Plain + Uncompressed,
        M: MemoryIsOpen,
        L::Levels: IsMipmapped,
    {
        HostTexture::new(self.descriptor(), levels, extent)
    }
}

impl<T, S, M, C, A, F, R, L, B, V, N, E, G> Sealed for TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G> {}

impl<T, S, M, C, A, F, R, L, B, V, N, E, G> Options
    for TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
    type T = T;
    type S = S;
    type C = C;
    type A = A;
    type F = F;
    type R = R;
    type L = L;
    type B = B;
    type V = V;
    type N = N;
    type E = E;
    type G = G;
}

impl<T, S, M: Copy, C, A, F, R, L, B, V, N, E, G> Clone
    for TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S, M: Copy, C, A, F, R, L, B, V, N, E, G> Copy
    for TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
}

impl<T, S, M, C, A, F, R, L, B, V, N, E, G> fmt::Debug
    for TextureBuilder<T, S, M, C, A, F, R, L, B, V, N, E, G>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TextureBuilder").field(&self.descriptor()).finish()
    }
}
