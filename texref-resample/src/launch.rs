//! The parameters of the GPU's kernels.

use texref_types::device::DeviceTarget;
use texref_types::video::FrameColor;

use crate::job::Job;
use crate::prefilter::Line;

/// The most sources of one launch.
pub const BATCH: usize = 32;
/// The pixels of each thread where each takes one fetch. They lie under each other.
pub const ROWS: usize = 4;
/// The same for a volume of one channel, whose pixels take few registers. They share the fetches of a field.
pub const GREY_VOLUME_ROWS: usize = 8;
/// The same for such a volume under a filter of two taps.
pub const TWO_TAP_ROWS: usize = 2;
/// The same for the gradient of a volume with a linear filter.
pub const GRADIENT_ROWS: usize = 2;
/// The threads of a resize's block, each of which sums one column at a time.
pub const COLUMNS: u32 = 256;

/// What a source's z counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Depth {
    /// The textures or frames of a batch.
    Batch,
    /// The layers of one texture.
    Layers,
    /// The slices of a volume.
    Slices,
}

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

/// How the sources are read.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reading {
    /// The coordinates that one texel spans along each axis.
    pub unit: [f32; 3],
    /// What z counts.
    pub depth: Depth,
}

/// The first parameter of every kernel but the prefilter's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Parameters {
    /// What to compute.
    pub job: Job,
    /// How to read the sources.
    pub reading: Reading,
    /// The z of the launch's first block.
    pub first_z: u32,
    /// For a resize, the pixels of each block.
    pub span: u32,
    /// The address of the list of positions, or the handle of the field.
    pub map: u64,
    /// Where the pixels go.
    pub target: DeviceTarget,
    /// The bytes from one pixel to the next, and from one channel to the next, where channels are stored one by one.
    /// Zeros where a pixel is one access.
    pub steps: [u64; 2],
}

/// The prefilter's parameter, for one pass.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pass {
    /// The texture's handle and its flags.
    pub item: Item,
    /// How to read it.
    pub reading: Reading,
    /// Its texels along x, y and z.
    pub size: [u32; 3],
    /// The axis of the lines.
    pub axis: u32,
    /// Each line.
    pub line: Line,
    /// The `f32` channels of the target.
    pub channels: u32,
    /// An array of that size.
    pub target: DeviceTarget,
}
