//! What a name declared with `texture!` or `surface!` offers.

mod declared;
mod seals;

use std::sync::Arc;

use cudarc::driver::CudaStream;

pub use self::declared::{DeclaredSurface, DeclaredTexture};
use self::seals::{FromSurfaceMacro, FromTextureMacro};
use crate::builder::NoMemory;
use crate::builder::surface::SurfaceBuilder;
use crate::builder::texture::TextureBuilder;
use crate::descriptor::{Sampler, SurfaceSignature, TextureSignature};
use crate::error::Result;
use crate::host::texture::HostTexture;
use crate::plan::linear::Offset;
use crate::rules::*;
use crate::typed::owned::texture::{Owned, OwnedTexture};
use crate::typed::storage::traits::Storage;
use crate::typed::view::object::{SurfaceObject, TextureObject};
use crate::typed::view::surface_ref::{SurfaceBinding, SurfaceRef};
use crate::typed::view::texture_ref::{TextureBinding, TextureRef};
use crate::view::guard::{NoGuard, ViewGuard};
use crate::vocabulary::*;

/// What a fetch from the declared texture `D` returns.
pub type ValueOf<D> = <<D as Texture>::Read as Read>::Value<<D as Texture>::Texel>;

/// The object type of the declared texture `D`.
pub type ObjectOf<'a, D, H = NoGuard> = TextureObject<
    'a,
    ValueOf<D>,
    <D as Texture>::Shape,
    <D as Texture>::Coords,
    <<D as Texture>::Mipmaps as MipmapFilter>::Levels,
    <D as Texture>::Gather,
    H,
>;

/// The CPU twin of the declared texture `D`.
pub type HostOf<'a, D> = HostTexture<
    'a,
    ValueOf<D>,
    <D as Texture>::Shape,
    <<D as Texture>::Mipmaps as MipmapFilter>::Levels,
    <D as Texture>::Gather,
>;

/// A builder in the state of the declared texture `D`.
pub type BuilderOf<D> = TextureBuilder<
    <D as Texture>::Texel,
    <D as Texture>::Shape,
    NoMemory,
    <D as Texture>::Coords,
    <D as Texture>::Address,
    <D as Texture>::Filter,
    <D as Texture>::Read,
    <D as Texture>::Mipmaps,
    <D as Texture>::BorderColor,
    <D as Texture>::LevelOptions,
    <D as Texture>::Anisotropy,
    <D as Texture>::Seamless,
    <D as Texture>::Gather,
>;

/// Storage that the declared texture `D` can read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not texture storage",
    label = "a texture cannot read this",
    note = "use a `CudaArray`, `CudaMipmappedArray`, `CudaPitched` or `CudaSlice`; upload host data with \
            `CudaArray::from_slice`"
)]
pub trait StorageFor<D>: Storage {}

impl<D: Texture, St: Storage + ?Sized> StorageFor<D> for St
where
    St::Texel: SameTexel<D::Texel>,
    St::Kind: ShapeFor<St::Shape, D::Shape> + KindFor<D::Shape, D::Mipmaps, D::Gather>,
{
}

/// A name declared with `texture!`. It cannot be implemented by hand.
///
/// Its methods are what a declaration offers, as in `Photo::object(…)`. As a bound, it stands for any declaration:
///
/// ```
/// # use texref_core::*;
/// fn describe<D: Texture>() -> String {
///     format!("{:?} of {}", D::SIGNATURE.shape, D::SIGNATURE.format)
/// }
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared texture",
    note = "declare it with `texture! {{ Name<Texel, Shape>; }}`"
)]
pub trait Texture: FromTextureMacro + Sized + 'static {
    /// The stored texel or block type.
    type Texel: StoredAs<Self::Shape>;
    /// The geometry.
    type Shape: Shape;
    /// `coords`.
    type Coords: CoordsFor<Self::Shape>;
    /// `address_mode`.
    type Address: AddressFor<Self::Shape, Self::Coords>;
    /// `filter_mode`.
    type Filter: FilterFor<Self::Shape, Self::Texel, Self::Read>;
    /// `read_mode`.
    type Read: ReadFor<Self::Texel>;
    /// `mipmap_filter_mode`.
    type Mipmaps: MipmapsFor<Self::Shape, Self::Coords, Self::Texel, Self::Read>;
    /// Whether `border_color` is set.
    type BorderColor: BorderColorFor<Self::Address, Self::Texel, Self::Read>;
    /// Whether `mipmap_level_bias` or `mipmap_level_clamp` is set.
    type LevelOptions: LevelOptionsFor<Self::Mipmaps>;
    /// Whether `max_anisotropy` is set.
    type Anisotropy: AnisotropyFor<Self::Shape>;
    /// `seamless`.
    type Seamless: SeamlessFor<Self::Shape>;
    /// `gather`.
    type Gather: GatherFor<Self::Shape>;

    /// What a kernel must know of it.
    const SIGNATURE: TextureSignature = TextureSignature {
        format: Self::Texel::STORED,
        shape: Self::Shape::KIND,
        read: Self::Read::MODE.on(Self::Texel::STORED),
        coords: Self::Coords::MODE,
        filter: Self::Filter::STRICTEST,
        mipmapped: Self::Mipmaps::BETWEEN_LEVELS.is_some(),
        gather: Self::Gather::ON,
    };

    /// Sets the options whose values are not types.
    #[doc(hidden)]
    #[inline]
    fn with_values(builder: BuilderOf<Self>) -> BuilderOf<Self> {
        builder
    }

    /// A builder in the declared state, to change an option or to go on step by step.
    #[inline]
    fn builder() -> BuilderOf<Self> {
        let TextureSignature { coords, read, filter, gather, .. } = Self::SIGNATURE;
        let (address, mipmap_filter) = (Self::Address::default().modes(), Self::Mipmaps::BETWEEN_LEVELS);
        let seamless = Self::Seamless::ON;
        let sampler =
            Sampler { coords, address, filter, read, mipmap_filter, seamless, gather, ..Sampler::DEFAULT };
        Self::with_values(TextureBuilder::with_sampler(sampler)).with_modes_of(sampler)
    }

    /// Makes the CPU twin over packed texels: x fastest, then y, then depth, layer or face.
    fn host(texels: &[Self::Texel], extent: <Self::Shape as Shape>::Extent) -> Result<HostOf<'_, Self>>
    where
        Self::Texel: Uncompressed,
        <Self::Mipmaps as MipmapFilter>::Levels: IsOneLevel,
    {
        HostTexture::new(Self::builder().descriptor(), [texels], extent)
    }

    /// Like [`host`](Self::host), over an image. It borrows the pixels, unless they are RGB or a view.
    #[cfg(feature = "image")]
    fn host_image(image: &impl crate::HostImage<Self::Texel>) -> Result<HostOf<'_, Self>>
    where
        Self::Texel: Texel,
        Self::Shape: Shape<Extent = [usize; 2]> + SameShape<D2>,
        <Self::Mipmaps as MipmapFilter>::Levels: IsOneLevel,
    {
        crate::interop::images::image_twin(Self::builder().descriptor(), image)
    }

    /// Like [`host`](Self::host), over an `ndarray` or any view of one, whose axes are as
    /// [`NdShape`](crate::NdShape) lists them. It borrows elements in the standard layout, and copies others.
    #[cfg(feature = "ndarray")]
    #[allow(clippy::type_complexity)]
    fn host_ndarray(
        array: &ndarray::ArrayRef<<Self::Texel as Texel>::Scalar, crate::NdDim<Self::Texel, Self::Shape>>,
    ) -> Result<HostOf<'_, Self>>
    where
        Self::Texel: crate::NdTexel,
        Self::Shape: crate::NdShape,
        <Self::Mipmaps as MipmapFilter>::Levels: IsOneLevel,
    {
        crate::interop::ndarrays::ndarray_twin::<Self::Texel, _, _, _, _>(Self::builder().descriptor(), array)
    }

    /// Makes the CPU twin of a mipmapped texture from the texels of each level, largest first.
    fn host_mipmapped<'a>(
        levels: impl IntoIterator<Item = &'a (impl AsRef<[Self::Texel]> + ?Sized + 'a)>,
        extent: <Self::Shape as Shape>::Extent,
    ) -> Result<HostOf<'a, Self>>
    where
        Self::Texel: Uncompressed,
        <Self::Mipmaps as MipmapFilter>::Levels: IsMipmapped,
    {
        HostTexture::new(Self::builder().descriptor(), levels, extent)
    }

    /// The line of CUDA C++ that gives this texture's type in [`texref.cuh`](crate::headers) the name `name`.
    /// `kernels!` writes it for you.
    fn cuda_alias(name: &str) -> Result<String> {
        Self::SIGNATURE.cuda_alias(name)
    }

    /// Makes a texture object over `storage`, for launches on `stream`.
    #[inline]
    fn object<'a, St: StorageFor<Self, ViewGuard<'a> = H> + ?Sized, H: ViewGuard<'a>>(
        stream: &'a Arc<CudaStream>,
        storage: &'a St,
    ) -> Result<ObjectOf<'a, Self, H>> {
        TextureObject::new(stream, storage.source(), &Self::builder().descriptor(), Offset::Ignored)
    }

    /// Makes a texture that owns `storage`, to keep in a struct or a [`TextureTable`](crate::TextureTable).
    fn owned<St: StorageFor<Self> + Ownable>(storage: St) -> Result<Owned<Self, St>> {
        OwnedTexture::new(storage, Self::builder().descriptor())
    }

    /// Binds `storage` to a reference, for launches on `stream`.
    #[inline]
    fn bind<'a, St: StorageFor<Self, ViewGuard<'a> = H> + ?Sized, H: ViewGuard<'a>, Origin>(
        stream: &'a Arc<CudaStream>,
        storage: &'a St,
        reference: &'a mut TextureRef<Origin>,
    ) -> Result<TextureBinding<'a, Origin, H>>
    where
        Self::Seamless: WorksOnReference,
    {
        Ok(TextureBinding::new(
            stream,
            storage.source(),
            &Self::builder().descriptor(),
            Offset::Ignored,
            reference,
        )?
        .0)
    }
}

#[diagnostic::do_not_recommend]
impl<D: DeclaredTexture> Texture for D {
    type Texel = D::Texel;
    type Shape = D::Shape;
    type Coords = D::Coords;
    type Address = D::Address;
    type Filter = D::Filter;
    type Read = D::Read;
    type Mipmaps = D::Mipmaps;
    type BorderColor = D::BorderColor;
    type LevelOptions = D::LevelOptions;
    type Anisotropy = D::Anisotropy;
    type Seamless = D::Seamless;
    type Gather = D::Gather;

    #[inline]
    fn with_values(builder: BuilderOf<Self>) -> BuilderOf<Self> {
        <D as DeclaredTexture>::with_values(builder)
    }
}

/// A name declared with `surface!`. It cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared surface",
    note = "declare it with `surface! {{ Name<Texel, Shape>; }}`"
)]
pub trait Surface: FromSurfaceMacro + Sized + 'static {
    /// The stored texel type.
    type Texel: Texel;
    /// The geometry.
    type Shape: ArrayShape;
    /// `boundary`.
    type Boundary: Boundary;

    /// What a kernel must know of it.
    const SIGNATURE: SurfaceSignature = SurfaceSignature {
        format: Self::Texel::FORMAT,
        shape: Self::Shape::KIND,
        boundary: Self::Boundary::MODE,
    };

    /// A builder in the declared state.
    fn builder() -> SurfaceBuilder<Self::Texel, Self::Shape, NoMemory, Self::Boundary> {
        SurfaceBuilder::with_memory(NoMemory)
    }

    /// The line of CUDA C++ that gives this surface's type in [`texref.cuh`](crate::headers) the name `name`.
    /// `kernels!` writes it for you.
    fn cuda_alias(name: &str) -> Result<String> {
        Self::SIGNATURE.cuda_alias(name)
    }

    /// Makes a surface object over `array`, for launches on `stream`.
    #[inline]
    fn object<'a, St: SurfaceStorage<Self::Texel, Self::Shape> + ?Sized>(
        stream: &'a Arc<CudaStream>,
        array: &'a mut St,
    ) -> Result<SurfaceObject<'a, Self::Texel, Self::Shape>> {
        Self::builder().set_array(array).object(stream)
    }

    /// Binds `array` to a reference, for launches on `stream`.
    #[inline]
    fn bind<'a, St: SurfaceStorage<Self::Texel, Self::Shape> + ?Sized>(
        stream: &'a Arc<CudaStream>,
        array: &'a mut St,
        reference: &'a mut SurfaceRef,
    ) -> Result<SurfaceBinding<'a>> {
        Self::builder().set_array(array).bind(stream, reference)
    }
}

#[diagnostic::do_not_recommend]
impl<D: DeclaredSurface> Surface for D {
    type Texel = D::Texel;
    type Shape = D::Shape;
    type Boundary = D::Boundary;
}
