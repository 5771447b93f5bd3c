//! A frame's CPU twin.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use texref_types::rules::Regroups;
use texref_types::video::{ColorSpace, FrameColor};
use texref_types::{D2, Linear, NormalizedFloat};

use super::format::FrameFormat;
use crate::error::Result;
use crate::plan::frame::PlacedPlane;
use crate::twin::texture::HostTexture;
use crate::typed::builder::texture::TextureBuilder;

/// A frame of video on the CPU. It gives the bits that a kernel gets from planes declared with `filter_mode: Linear` and
/// `read_mode: NormalizedFloat`, and needs no GPU.
///
/// ```
/// # use texref_core::{*, video::*};
/// let space = ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
/// let frame = HostFrame::<Nv12>::new(&[16_u8, 255, 16, 255, 128, 128], [2, 2], space)?;
/// assert_eq!(frame.rgb([0.5, 0.5]), [0.0; 3]);
/// assert_eq!(frame.rgb([1.5, 0.5]), [1.0; 3]);
/// # Ok::<(), Error>(())
/// ```
pub struct HostFrame<'a, F> {
    pub(crate) luma: HostTexture<'a, f32, D2>,
    pub(crate) chroma: Chroma<'a>,
    pub(crate) color: FrameColor,
    format: PhantomData<F>,
}

pub(crate) enum Chroma<'a> {
    Paired(Box<HostTexture<'a, [f32; 2], D2>>),
    Apart(Box<[HostTexture<'a, f32, D2>; 2]>),
}

impl<'a, F: FrameFormat> HostFrame<'a, F> {
    /// Borrows a packed frame of bytes or samples with no padding, as [`VideoFrame::from_slice`](super::VideoFrame::from_slice)
    /// takes.
    pub fn new<Element: Regroups<F::Luma> + Pod>(
        packed: &'a [Element],
        extent: [usize; 2],
        space: ColorSpace,
    ) -> Result<Self> {
        let bytes = bytemuck::cast_slice(packed);
        let placed = F::KIND.place(extent, None, bytes.len())?;
        let chroma = match placed[1..] {
            [cb, cr] => Chroma::Apart(Box::new([twin(bytes, cb)?, twin(bytes, cr)?])),
            _ => Chroma::Paired(Box::new(twin(bytes, placed[1])?)),
        };
        let color = FrameColor::new(space, F::KIND.bits);
        Ok(Self { luma: twin(bytes, placed[0])?, chroma, color, format: PhantomData })
    }

    /// The width and height, in pixels.
    pub fn extent(&self) -> [usize; 2] {
        self.luma.extent()
    }

    /// What a kernel takes to turn the samples into RGB.
    pub fn color(&self) -> FrameColor {
        self.color
    }

    /// Red, green and blue in `0.0..=1.0` at a position in pixels. The centre of pixel `i` is at `i + 0.5`.
    pub fn rgb(&self, position: [f32; 2]) -> [f32; 3] {
        let chroma = |position| match &self.chroma {
            Chroma::Paired(pairs) => pairs.sample(position),
            Chroma::Apart(planes) => planes.each_ref().map(|plane| plane.sample(position)),
        };
        self.color.rgb(|position| self.luma.sample(position), chroma, position)
    }
}

/// `Value` has a float for each channel of the plane.
fn twin<Value>(
    bytes: &[u8],
    PlacedPlane { plane, start, end, .. }: PlacedPlane,
) -> Result<HostTexture<'_, Value, D2>> {
    let mut descriptor =
        TextureBuilder::<u8, D2>::new().set_filter_mode(Linear).set_read_mode(NormalizedFloat).descriptor();
    descriptor.format = plane.format;
    HostTexture::new::<u8>(descriptor, [&bytes[start..end]], plane.extent)
}

impl<F: FrameFormat> fmt::Debug for HostFrame<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} frame of {:?} on the host", F::KIND.name, self.extent())
    }
}
