//! A frame of video, as a kernel receives it.

use core::marker::PhantomData;

use crate::handle::DeviceHandle;
use crate::options::DeclaredTexture;
use crate::sampler::states::Unset;
use crate::video::FrameColor;
use crate::vocabulary::*;

/// The declaration through which a plane is read. To a kernel, those of 16 bits look like those of 8.
#[doc(hidden)]
pub struct FramePlane<Texel>(PhantomData<Texel>);

macro_rules! planes {
    ($($texel:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl DeclaredTexture for FramePlane<$texel> {
            type Texel = $texel;
            type Shape = D2;
            type Coords = Unnormalized;
            type Address = Clamp;
            type Filter = Linear;
            type Read = NormalizedFloat;
            type Mipmaps = NoMipmaps;
            type BorderColor = Unset;
            type LevelOptions = Unset;
            type Anisotropy = Unset;
            type Seamless = Unset;
            type Gather = Unset;
        }
    )*};
}
planes!(u8, [u8; 2], u16, [u16; 2]);

/// The bytes of the parameter. Committed PTX depends on this layout.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DeviceFrame {
    /// Y, then Cb and Cr. If those two share a plane, the last is zeros.
    pub planes: [DeviceHandle; 3],
    pub color: FrameColor,
}

/// The planes of a frame, as textures of one channel and of two.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct FrameUnits<Samples, Pairs> {
    pub luma: Samples,
    pub chroma: ChromaUnits<Samples, Pairs>,
    pub color: FrameColor,
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum ChromaUnits<Samples, Pairs> {
    Paired(Pairs),
    Apart([Samples; 2]),
}
