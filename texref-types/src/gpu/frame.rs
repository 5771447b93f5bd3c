//! The textures of a frame.

use super::texture::Unit;
use crate::device::{ChromaUnits, DeviceFrame, FramePlane, FrameUnits};

impl DeviceFrame {
    /// # Safety
    ///
    /// Its handles are those of a frame's planes, which outlive the launch.
    #[inline(always)]
    pub unsafe fn planes<'a>(self) -> FrameUnits<Unit<'a, FramePlane<u8>>, Unit<'a, FramePlane<[u8; 2]>>> {
        let Self { planes: [luma, first, second], color } = self;
        // SAFETY: the caller vouches for each handle that is used.
        let (samples, pairs) = (|plane| unsafe { Unit::new(plane) }, unsafe { Unit::new(first) });
        let chroma = match second.handle {
            0 => ChromaUnits::Paired(pairs),
            _ => ChromaUnits::Apart([samples(first), samples(second)]),
        };
        FrameUnits { luma: samples(luma), chroma, color }
    }
}
