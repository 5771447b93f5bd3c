//! The parameters of the GPU's kernels.

use texref_types::device::DeviceTarget;
use texref_types::video::FrameColor;

use crate::job::Job;
use crate::prefilter::Line;

/// The most sources of one launch.
pub const BATCH: usize = 32;
/// The pixels of each thread where each takes one fetch. They lie under each other, and share the fetches of a field.
pub const ROWS: usize = 6;
/// The same for a volume.
pub const VOLUME_ROWS: usize = 8;
/// The threads of a resize's block, each of which sums one column at a time.
pub const COLUMNS: u32 = 256;

/// One source. The kernels' second parameter is an array of [`BATCH`] of these.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Item {
    /// A texture, or the planes of a frame. Those that it lacks are 0.
    pub handles: [u64; 3],
    /// `DeviceHandle::LACKS_ALPHA`, and the constant here.
    pub flags: u32,
    /// For a frame.
    pub color: FrameColor,
}

impl Item {
    /// Its values are encoded as sRGB.
    pub const ENCODES_SRGB: u32 = 1;
}

/// The first parameter of every kernel but the prefilter's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Parameters {
    /// What to compute. Kernels take the fields that a [`Variant`](crate::variant::Variant) repeats from that.
    pub job: Job,
    /// The coordinates that one texel of a source spans along each axis.
    pub texel_size: [f32; 3],
    /// The z of the launch's first block.
    pub first_z: u32,
    /// For a resize, the pixels of each block.
    pub span: u32,
    /// The address of the list of positions, or the handle of the field.
    pub map: u64,
    /// Where the pixels go. Kernels ignore its `reach`, for their variant's `store`.
    pub target: DeviceTarget,
    /// The bytes from one pixel to the next, and from one channel to the next, where channels are stored one by one.
    pub steps: [u64; 2],
}

/// The prefilter's parameter, for one pass.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pass {
    /// The texture's handle and its flags.
    pub item: Item,
    /// The coordinates that one of its texels spans along each axis.
    pub texel_size: [f32; 3],
    /// Its texels along x, y and z.
    pub size: [u32; 3],
    /// The axis of the lines.
    pub axis: u32,
    /// Each line.
    pub line: Line,
    /// The surface of an array of that size, with `f32` channels.
    pub target: u64,
}
