//! [`VideoFrame`]: planes of storage, and their colours.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::rules::kind::{Array, Pitched};
use texref_types::video::{ColorSpace, FrameColor};
use texref_types::{D2, Sampled};

use super::format::FrameFormat;
use crate::error::Result;
use crate::error::frame::FrameError;
use crate::memory::allocation::Allocation;
use crate::memory::outside_work;
use crate::memory::part::Part;
use crate::plan::frame;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::typed::storage::array::CudaArray;
use crate::typed::storage::pitched::CudaPitched;
use crate::typed::storage::refusal::NotConverted;
use crate::typed::storage::texels::Texels;

/// The kind of storage that a frame's planes are: pitched memory or arrays.
pub trait PlaneKind: Sealed + Sized {
    /// A plane of those texels.
    type Plane<T>: Deref<Target = Texels<T, D2, Self>>;
}

impl Sealed for Pitched {}
impl PlaneKind for Pitched {
    type Plane<T> = CudaPitched<T>;
}

impl Sealed for Array<Sampled> {}
impl PlaneKind for Array<Sampled> {
    type Plane<T> = CudaArray<T, D2>;
}

type Luma<F, Kind> = <Kind as PlaneKind>::Plane<<F as FrameFormat>::Luma>;
type Chroma<F, Kind> =
    <F as FrameFormat>::ChromaPlanes<<Kind as PlaneKind>::Plane<<F as FrameFormat>::Chroma>>;

/// A frame of video on the GPU: planes that are ordinary storage, and the meaning of their samples.
///
/// A kernel takes the planes as textures and the [`color`](Self::color) by value, and `texref::FrameColor` turns a
/// position into RGB. [`HostFrame`](super::HostFrame) gives the same bits on the CPU.
///
/// ```no_run
/// # use texref_core::{*, video::*};
/// # let (stream, packed) = (context(0)?.default_stream(), vec![0_u8; 720 * 576 * 3 / 2]);
/// let space = ColorSpace { matrix: ColorMatrix::Bt601, range: ColorRange::Limited, siting: ChromaSiting::Left };
/// let frame = VideoFrame::<Nv12>::from_slice(&stream, [720, 576], &packed, space)?;
/// assert_eq!(frame.chroma().extent(), [360, 288]);
/// # Ok::<(), Error>(())
/// ```
pub struct VideoFrame<F: FrameFormat, Kind: PlaneKind = Pitched> {
    luma: Luma<F, Kind>,
    chroma: Chroma<F, Kind>,
    space: ColorSpace,
    color: FrameColor,
}

/// A frame whose planes are arrays.
pub type ArrayFrame<F> = VideoFrame<F, Array<Sampled>>;

impl<F: FrameFormat, Kind: PlaneKind> VideoFrame<F, Kind> {
    /// Makes a frame of planes that are already storage. For [`I420`](super::I420), `chroma` is `[cb, cr]`.
    ///
    /// # Errors
    ///
    /// [`FrameError::ChromaExtent`] or [`FrameError::MixedContexts`], with the planes.
    #[allow(clippy::type_complexity, clippy::result_large_err)]
    pub fn from_planes(
        luma: Luma<F, Kind>,
        chroma: Chroma<F, Kind>,
        space: ColorSpace,
    ) -> Result<Self, NotConverted<(Luma<F, Kind>, Chroma<F, Kind>)>> {
        let frame = Self::new(luma, chroma, space);
        match check_planes(frame.allocations()) {
            Ok(()) => Ok(frame),
            Err(error) => Err(NotConverted { error, storage: frame.into_planes() }),
        }
    }

    fn new(luma: Luma<F, Kind>, chroma: Chroma<F, Kind>, space: ColorSpace) -> Self {
        Self { luma, chroma, space, color: FrameColor::new(space, F::KIND.bits) }
    }

    /// The width and height, in pixels.
    pub fn extent(&self) -> [usize; 2] {
        self.luma.extent()
    }

    /// The plane of Y.
    pub fn luma(&self) -> &Luma<F, Kind> {
        &self.luma
    }

    /// The plane of Cb and Cr, or for [`I420`](super::I420) the two planes: `let [cb, cr] = frame.chroma()`.
    pub fn chroma(&self) -> &Chroma<F, Kind> {
        &self.chroma
    }

    /// What a kernel takes to turn the samples into RGB.
    pub fn color(&self) -> FrameColor {
        self.color
    }

    /// The colour space that it was made with.
    pub fn color_space(&self) -> ColorSpace {
        self.space
    }

    /// The luma and the chroma, to write.
    pub fn planes_mut(&mut self) -> (&mut Luma<F, Kind>, &mut Chroma<F, Kind>) {
        (&mut self.luma, &mut self.chroma)
    }

    /// The luma and the chroma, for owned textures and tables. An owner is dropped after the last of them.
    pub fn into_planes(self) -> (Luma<F, Kind>, Chroma<F, Kind>) {
        (self.luma, self.chroma)
    }

    /// Like [`Texels::written_on`], for every plane.
    pub fn written_on(&mut self, producer: &Arc<CudaStream>) -> Result<()> {
        outside_work::written(Stream::new(producer)?, self.parts())
    }

    /// Like [`Texels::lend_to`], for every plane.
    pub fn lend_to(&mut self, stream: &Arc<CudaStream>) -> Result<()> {
        outside_work::lend(Stream::new(stream)?, self.parts())
    }

    fn parts(&self) -> impl Iterator<Item = (&Allocation, Part)> {
        self.allocations().map(|plane| (plane, Part::Level(0)))
    }

    /// Luma first.
    pub(crate) fn allocations(&self) -> impl Iterator<Item = &Allocation> {
        let chroma = F::each(&self.chroma).iter().map(|plane| &*plane.allocation);
        [&*self.luma.allocation].into_iter().chain(chroma)
    }
}

macro_rules! from_allocations {
    ($($kind:ty: $storage:ident),*) => {$(
        impl<F: FrameFormat> VideoFrame<F, $kind> {
            /// There is one for each of the format's planes, with its texels.
            pub(super) fn from_allocations(planes: Vec<Allocation>, space: ColorSpace) -> Self {
                let mut planes = planes.into_iter();
                let mut next = || planes.next().expect("each plane has memory");
                Self::new($storage::new(next()), F::gather(|| $storage::new(next())), space)
            }
        }
    )*};
}
from_allocations!(Pitched: CudaPitched, Array<Sampled>: CudaArray);

/// Refuses planes that do not belong together. The first is the luma.
pub(super) fn check_planes<'a>(mut planes: impl Iterator<Item = &'a Allocation>) -> Result<()> {
    let luma = planes.next().expect("a frame has luma");
    let extent = [luma.size[0], luma.size[1]];
    let expected = frame::chroma_extent(extent);
    planes.try_for_each(|plane| match [plane.size[0], plane.size[1]] {
        found if found != expected => Err(FrameError::ChromaExtent { found, expected, extent }.into()),
        _ if plane.context.cuda.cu_ctx() != luma.context.cuda.cu_ctx() => {
            Err(FrameError::MixedContexts.into())
        }
        _ => Ok(()),
    })
}

impl<F: FrameFormat, Kind: PlaneKind> fmt::Debug for VideoFrame<F, Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} frame of {:?} in {:?}", F::KIND.name, self.extent(), self.space)
    }
}
