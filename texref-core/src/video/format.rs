//! The formats of frames.

use std::slice;

use texref_types::{Format, Texel};

use crate::plan::frame::FrameKind;
use crate::sealed::Sealed;

/// How a frame's samples are stored: [`Nv12`], [`P010`] or [`I420`]. Each has one chroma sample for 2 × 2 pixels.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a format of frames",
    note = "use `Nv12`, `P010` or `I420`"
)]
pub trait FrameFormat: Sealed + 'static {
    /// The texel of the luma plane.
    type Luma: Texel;
    /// The texel of a chroma plane.
    type Chroma: Texel;
    /// The chroma's planes: one `Plane` of Cb and Cr, or an array of one for each.
    type ChromaPlanes<Plane>;
    /// An array of one `T` for each plane, luma first.
    type PerPlane<T>: AsRef<[T]>;

    #[doc(hidden)]
    const KIND: FrameKind;
    #[doc(hidden)]
    fn each<Plane>(chroma: &Self::ChromaPlanes<Plane>) -> &[Plane];
    #[doc(hidden)]
    fn gather<Plane>(next: impl FnMut() -> Plane) -> Self::ChromaPlanes<Plane>;
}

/// A plane of 8-bit luma, and one of Cb and Cr in pairs.
#[derive(Debug)]
pub enum Nv12 {}

/// Like [`Nv12`], with 10 bits at the top of each `u16`.
#[derive(Debug)]
pub enum P010 {}

/// Planes of 8-bit luma, Cb and Cr. FFmpeg calls it `yuv420p`.
#[derive(Debug)]
pub enum I420 {}

const fn kind<F: FrameFormat>(name: &'static str, bits: u32, arrays: &'static [&'static str]) -> FrameKind {
    FrameKind { name, luma: Format::of::<F::Luma>(), chroma: Format::of::<F::Chroma>(), bits, arrays }
}

macro_rules! paired_chroma {
    ($($format:ident: $sample:ty, $kind:expr;)*) => {$(
        impl Sealed for $format {}
        impl FrameFormat for $format {
            type Luma = $sample;
            type Chroma = [$sample; 2];
            type ChromaPlanes<Plane> = Plane;
            type PerPlane<T> = [T; 2];

            const KIND: FrameKind = $kind;
            fn each<Plane>(chroma: &Plane) -> &[Plane] {
                slice::from_ref(chroma)
            }
            fn gather<Plane>(mut next: impl FnMut() -> Plane) -> Plane {
                next()
            }
        }
    )*};
}
paired_chroma! {
    Nv12: u8, kind::<Self>("NV12", 8, &["NV12", "UINT8_SEMIPLANAR_420"]);
    // NVIDIA's decoder puts 10-bit video in surfaces that it calls P016.
    P010: u16, kind::<Self>("P010", 10, &["P010", "P016", "UINT16_SEMIPLANAR_420"]);
}

impl Sealed for I420 {}
impl FrameFormat for I420 {
    type Luma = u8;
    type Chroma = u8;
    type ChromaPlanes<Plane> = [Plane; 2];
    type PerPlane<T> = [T; 3];

    const KIND: FrameKind = kind::<Self>("I420", 8, &["UINT8_PLANAR_420"]);
    fn each<Plane>(chroma: &[Plane; 2]) -> &[Plane] {
        chroma
    }
    fn gather<Plane>(mut next: impl FnMut() -> Plane) -> [Plane; 2] {
        [next(), next()]
    }
}
