//! What can be resampled: storage, twins, coefficients and frames, singly or in a batch.

use texref_types::device::FramePlane;
use texref_types::rules::{SameShape, SameTexel};
use texref_types::video::FrameColor;
use texref_types::{D2, Descriptor, FilterMode, ReadMode};

use super::coefficients::{Coefficients, HostCoefficients};
use super::rules::{Batched, Prefiltered, Samples};
use crate::error::Result;
use crate::kernel::rules::Closed;
use crate::memory::allocation::Allocation;
use crate::twin::texture::HostTexture;
use crate::twin::unit::state::TextureUnit;
use crate::typed::declaration::texture::{StorageFor, Texture, ValueOf};
use crate::typed::storage::traits::Storage;
use crate::video::format::FrameFormat;
use crate::video::frame::{PlaneKind, VideoFrame};
use crate::video::host::{Chroma, HostFrame};
use crate::view::storage::ErasedStorage;

/// One source, with `Texture` for each of its textures.
pub enum OneSource<Texture> {
    /// With whether its values are light that was decoded from sRGB.
    Texture(Texture, bool),
    /// Luma first.
    Frame(Vec<Texture>, FrameColor),
}

impl<T> OneSource<T> {
    /// The texture that has its size.
    pub(super) fn first(&self) -> &T {
        match self {
            Self::Texture(texture, _) => texture,
            Self::Frame(planes, _) => &planes[0],
        }
    }

    pub(super) fn is_decoded(&self) -> bool {
        matches!(self, Self::Texture(_, true))
    }
}

/// All the sources of a call.
pub struct Sources<Texture> {
    pub(super) all: Vec<OneSource<Texture>>,
    pub(super) is_batch: bool,
}

impl<T> Sources<T> {
    fn one(source: OneSource<T>) -> Self {
        Self { all: vec![source], is_batch: false }
    }
}

/// Storage, and how it is read.
pub struct OnDevice<'a>(pub(super) ErasedStorage<'a>, pub(super) Descriptor);

/// A twin's texels and sampler.
pub struct OnHost<'a>(pub(super) &'a TextureUnit<'a>);

/// What a launch of `D::resample` reads: storage of that declaration, its [`Coefficients`], or a
/// [`VideoFrame`] of that format. A slice, an array or a `Vec` of `D2` storage or of frames is a batch.
///
/// Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "`{D}::resample` cannot launch over a `{Self}`",
    label = "not its storage on the GPU",
    note = "pass the declaration's storage or a frame of that format, or a slice of them for a batch; a twin is for `on_cpu`"
)]
pub trait DeviceSource<D> {
    /// `Samples` or `Prefiltered`.
    type Holds;
    #[doc(hidden)]
    fn sources(&self) -> Sources<OnDevice<'_>>;
}

/// What `on_cpu` of `D::resample` reads: a twin of that declaration, its [`HostCoefficients`], or a [`HostFrame`] of
/// that format. A slice, an array or a `Vec` of `D2` twins or of frames is a batch.
///
/// Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "`{D}::resample` cannot run on the CPU over a `{Self}`",
    label = "not its twin",
    note = "pass a twin from the declaration's `host` or a `HostFrame`, or a slice of them for a batch"
)]
pub trait HostSource<D> {
    /// `Samples` or `Prefiltered`.
    type Holds;
    #[doc(hidden)]
    fn sources(&self) -> Sources<OnHost<'_>>;
}

fn is_srgb(descriptor: &Descriptor) -> bool {
    descriptor.sampler.read == ReadMode::Srgb
}

impl<D: Texture, St: Storage + StorageFor<D> + ?Sized> DeviceSource<D> for St {
    type Holds = Samples;

    fn sources(&self) -> Sources<OnDevice<'_>> {
        let (storage, declared) = (self.source(), D::builder().descriptor());
        Sources::one(OneSource::Texture(OnDevice(storage, declared), is_srgb(&storage.resolve(&declared))))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture, V: SameTexel<ValueOf<D>>, S: SameShape<D::Shape>, L, G> HostSource<D>
    for HostTexture<'_, V, S, L, G>
{
    type Holds = Samples;

    fn sources(&self) -> Sources<OnHost<'_>> {
        Sources::one(OneSource::Texture(OnHost(&self.unit), is_srgb(&self.unit.descriptor)))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture> DeviceSource<D> for Coefficients<D> {
    type Holds = Prefiltered;

    fn sources(&self) -> Sources<OnDevice<'_>> {
        Sources::one(OneSource::Texture(OnDevice(self.array.source(), self.descriptor), self.is_srgb))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture> HostSource<D> for HostCoefficients<D> {
    type Holds = Prefiltered;

    fn sources(&self) -> Sources<OnHost<'_>> {
        Sources::one(OneSource::Texture(OnHost(&self.unit), self.is_srgb))
    }
}

#[diagnostic::do_not_recommend]
impl<F: FrameFormat, Kind: PlaneKind> DeviceSource<F> for VideoFrame<F, Kind> {
    type Holds = Samples;

    fn sources(&self) -> Sources<OnDevice<'_>> {
        Sources::one(OneSource::Frame(self.allocations().map(plane).collect(), self.color()))
    }
}

#[diagnostic::do_not_recommend]
impl<F: FrameFormat> HostSource<F> for HostFrame<'_, F> {
    type Holds = Samples;

    fn sources(&self) -> Sources<OnHost<'_>> {
        let planes = match &self.chroma {
            Chroma::Paired(pairs) => vec![OnHost(&self.luma.unit), OnHost(&pairs.unit)],
            Chroma::Apart(apart) => {
                vec![OnHost(&self.luma.unit), OnHost(&apart[0].unit), OnHost(&apart[1].unit)]
            }
        };
        Sources::one(OneSource::Frame(planes, self.color))
    }
}

/// A batch may borrow its sources. A reference to storage is storage already.
macro_rules! borrowed {
    ($($side:ident, $texture:ident, $holds:ident: [$($generics:tt)*] $source:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $side<D> for &$source {
            type Holds = $holds;

            fn sources(&self) -> Sources<$texture<'_>> {
                $side::<D>::sources(*self)
            }
        }
    )*};
}
borrowed! {
    DeviceSource, OnDevice, Prefiltered: [D: Texture] Coefficients<D>;
    DeviceSource, OnDevice, Samples: [D: FrameFormat, Kind: PlaneKind] VideoFrame<D, Kind>;
    HostSource, OnHost, Samples: [D: Texture, V: SameTexel<ValueOf<D>>, S: SameShape<D::Shape>, L, G] HostTexture<'_, V, S, L, G>;
    HostSource, OnHost, Prefiltered: [D: Texture] HostCoefficients<D>;
    HostSource, OnHost, Samples: [D: FrameFormat] HostFrame<'_, D>;
}

fn plane(allocation: &Allocation) -> OnDevice<'_> {
    let mut descriptor = FramePlane::<u8>::builder().descriptor();
    descriptor.format = allocation.format;
    OnDevice(ErasedStorage::first_level(allocation), descriptor)
}

/// A declaration or a format of frames, with the shape of its sources.
pub trait Resampled {
    /// What a sample is.
    type Value;
    /// The geometry.
    type Shape;
    #[doc(hidden)]
    const FILTER: Closed<FilterMode>;
}

#[diagnostic::do_not_recommend]
impl<D: Texture> Resampled for D {
    type Value = ValueOf<D>;
    type Shape = D::Shape;
    const FILTER: Closed<FilterMode> = Closed(D::SIGNATURE.filter);
}

macro_rules! formats {
    ($($format:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Resampled for crate::video::format::$format {
            type Value = [f32; 4];
            type Shape = D2;
            const FILTER: Closed<FilterMode> = Closed(FilterMode::Linear);
        }
    )*};
}
formats!(Nv12, P010, I420);

macro_rules! batches {
    ($side:ident, $texture:ident: $([$($generics:tt)*] $batch:ty),*) => {$(
        impl<D: Resampled<Shape: Batched>, One: $side<D>, $($generics)*> $side<D> for $batch {
            type Holds = One::Holds;

            fn sources(&self) -> Sources<$texture<'_>> {
                Sources { all: self.iter().flat_map(|one| one.sources().all).collect(), is_batch: true }
            }
        }
    )*};
}
batches!(DeviceSource, OnDevice: [] [One], [] Vec<One>, [const N: usize] [One; N]);
batches!(HostSource, OnHost: [] [One], [] Vec<One>, [const N: usize] [One; N]);

/// The size that all the sources have.
pub(super) fn common_size(mut sizes: impl Iterator<Item = [u32; 3]>) -> Result<[u32; 3]> {
    use crate::error::resample::ResampleError::{EmptyBatch, UnequalBatch};

    let (first, flat) = (sizes.next().ok_or(EmptyBatch)?, |[x, y, _]: [u32; 3]| [x as usize, y as usize]);
    match (1..).zip(sizes).find(|(_, size)| *size != first) {
        Some((index, size)) => Err(UnequalBatch { index, extent: flat(size), first: flat(first) }.into()),
        None => Ok(first),
    }
}
