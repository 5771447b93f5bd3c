#![doc = include_str!("overview.md")]

mod table;
mod tex;
mod video;

pub use texref_types::device::Encode;
pub use texref_types::math;

pub use self::table::Table;
pub use self::tex::Tex;
pub use self::video::Video;

#[cfg(not(texref_gpu))]
pub use texref_core::element::{DeviceOutput, DeviceVideo, Grid, HostOutput, KernelError, download, upload};

/// The extent of a kernel's outputs. A kernel may have it as a parameter, which the launch and `on_cpu` supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent<const AXES: usize>(pub [u32; AXES]);

impl<const N: usize> Extent<N> {
    /// The centre of the element at that position, in normalized coordinates: from 0 to 1 along each axis.
    #[inline(always)]
    pub fn centre(self, position: [u32; N]) -> [f32; N] {
        let mut centre = [0.0; N];
        for (axis, coordinate) in centre.iter_mut().enumerate() {
            *coordinate = (position[axis] as f32 + 0.5) / self.0[axis] as f32;
        }
        centre
    }
}
