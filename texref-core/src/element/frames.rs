//! What a kernel's `Video` is made from.

use texref_types::device::{ChromaUnits, DeviceFrame, FramePlane, FrameUnits};

use super::twin::Unit;
use crate::error::Result;
use crate::kernel::argument::Input;
use crate::kernel::launch::{Argument, Launch};
use crate::video::format::FrameFormat;
use crate::video::frame::{PlaneKind, VideoFrame};
use crate::video::host::{Chroma, HostFrame};

/// A prepared frame.
pub struct DevicePlanes<'a> {
    pub arguments: [Argument<'a>; 3],
    pub frame: DeviceFrame,
}

/// What a launch takes for a kernel's `Video`: a [`VideoFrame`] of any format, over pitched memory or arrays.
///
/// Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "a kernel's `Video` parameter cannot take a `{Self}`",
    label = "not a frame on the GPU",
    note = "pass a `VideoFrame`; a `HostFrame` is for `on_cpu`"
)]
pub trait DeviceVideo {
    #[doc(hidden)]
    fn planes<'a>(&'a self, launch: &mut Launch<'a>) -> Result<DevicePlanes<'a>>;
}

#[diagnostic::do_not_recommend]
impl<F: FrameFormat, Kind: PlaneKind> DeviceVideo for VideoFrame<F, Kind>
where
    Kind::Plane<F::Luma>: Input<FramePlane<F::Luma>>,
    Kind::Plane<F::Chroma>: Input<FramePlane<F::Chroma>>,
{
    #[inline]
    fn planes<'a>(&'a self, launch: &mut Launch<'a>) -> Result<DevicePlanes<'a>> {
        let mut arguments = [self.luma().argument(launch, 0)?, Argument::default(), Argument::default()];
        for (argument, plane) in arguments[1..].iter_mut().zip(F::each(self.chroma())) {
            *argument = plane.argument(launch, 0)?;
        }
        let frame =
            DeviceFrame { planes: arguments.each_ref().map(|plane| plane.device), color: self.color() };
        Ok(DevicePlanes { arguments, frame })
    }
}

/// The planes of a frame on the CPU, as a kernel samples them.
#[allow(clippy::type_complexity)]
pub fn units_of<'a, F>(
    frame: &'a HostFrame<'a, F>,
) -> Result<FrameUnits<Unit<'a, FramePlane<u8>>, Unit<'a, FramePlane<[u8; 2]>>>> {
    let chroma = match &frame.chroma {
        Chroma::Paired(pairs) => ChromaUnits::Paired(Unit::new(pairs)?),
        Chroma::Apart(planes) => ChromaUnits::Apart([Unit::new(&planes[0])?, Unit::new(&planes[1])?]),
    };
    Ok(FrameUnits { luma: Unit::new(&frame.luma)?, chroma, color: frame.color })
}
