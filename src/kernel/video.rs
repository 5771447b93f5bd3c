//! A frame of video, as a kernel samples it.

use core::fmt;

use texref_types::device::{ChromaUnits, FramePlane, FrameUnits};

use super::tex::{Tex, Unit};

type Units<'a> = FrameUnits<Unit<'a, FramePlane<u8>>, Unit<'a, FramePlane<[u8; 2]>>>;

/// A frame of video in any format, as a kernel's parameter: `frame: Video`.
///
/// A launch takes a [`VideoFrame`](crate::video::VideoFrame) for it, and `on_cpu` a
/// [`HostFrame`](crate::video::HostFrame). In a graph, take the planes as textures and the
/// [`FrameColor`](crate::video::FrameColor) by value instead.
#[derive(Clone, Copy)]
pub struct Video<'a>(Units<'a>);

impl<'a> Video<'a> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(units: Units<'a>) -> Self {
        Self(units)
    }

    /// The width and height, in pixels.
    #[inline(always)]
    pub fn extent(&self) -> [u32; 2] {
        <Tex<FramePlane<u8>>>::new(self.0.luma).extent()
    }

    /// Red, green and blue from 0 to 1, blended at a position in pixels. The centre of pixel `i` is at `i + 0.5`, and
    /// the frame's edge extends outwards.
    #[inline(always)]
    pub fn rgb(&self, position: [f32; 2]) -> [f32; 3] {
        let FrameUnits { luma, chroma, color } = self.0;
        let samples = <Tex<FramePlane<u8>>>::new;
        color.rgb(
            #[inline(always)]
            |place| samples(luma).sample(place),
            #[inline(always)]
            |site| match chroma {
                ChromaUnits::Paired(pairs) => <Tex<FramePlane<[u8; 2]>>>::new(pairs).sample(site),
                ChromaUnits::Apart([cb, cr]) => [samples(cb).sample(site), samples(cr).sample(site)],
            },
            position,
        )
    }
}

impl fmt::Debug for Video<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Video").field("extent", &self.extent()).finish()
    }
}
