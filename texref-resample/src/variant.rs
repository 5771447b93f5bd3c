//! The choices that a kernel is compiled for.
//!
//! The PTX has every map, filter and kind of target, and picks among them by placeholders. The loader fills those in, so
//! the driver drops the other paths before it optimizes. It then compiles in half the time, and the kernel needs fewer
//! registers.

use bytemuck::NoUninit;

use crate::job::{Channel, Job, Lookup, Weights};

/// What a source's z counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub enum Depth {
    /// The textures or frames of a batch.
    Batch,
    /// The layers of one texture.
    Layers,
    /// The slices of a volume.
    Slices,
}

/// How a pixel reaches the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub enum Store {
    /// At its address, in one access.
    Whole,
    /// Each channel at an address of its own.
    Apart,
    /// Through a surface of two axes.
    Surface,
    /// Through a surface of three axes.
    Volume,
    /// Through a layered surface.
    Layers,
}

/// One combination of the choices. A kernel is compiled for it when it is first launched with it.
#[derive(Clone, Copy, Debug, NoUninit)]
#[repr(C)]
#[allow(missing_docs, reason = "the job and the fields' types describe them")]
pub struct Variant {
    pub lookup: Lookup,
    pub weights: Weights,
    pub is_nearest: bool,
    pub channel: Channel,
    pub channels: u8,
    pub depth: Depth,
    pub store: Store,
    /// Whether any of the sources is encoded as sRGB.
    pub has_srgb: bool,
}

impl Variant {
    /// What the PTX has, in decimal, in place of the first of a variant's [`bytes`](Self::bytes). The others count up
    /// from it. The driver would not see through one number that held them all.
    pub const PLACEHOLDER: u32 = 1_234_567_800;

    /// The variant that runs a job.
    pub fn new(job: &Job, depth: Depth, store: Store, has_srgb: bool) -> Self {
        let Job { lookup, weights, is_nearest, channel, channels, .. } = *job;
        Self { lookup, weights, is_nearest, channel, channels: channels as u8, depth, store, has_srgb }
    }

    /// The variant of a pass of the prefilter, whose kernels read only these two fields.
    pub fn of_prefilter(depth: Depth, channels: u8) -> Self {
        let (lookup, weights, channel) = (Lookup::Centre, Weights::Hardware, Channel::F32);
        let store = Store::Surface;
        Self { lookup, weights, is_nearest: false, channel, channels, depth, store, has_srgb: false }
    }

    /// The job that it was made of, with those fields taken from here, where the compiler can see their values.
    #[inline(always)]
    pub fn applied_to(self, job: Job) -> Job {
        let Self { lookup, weights, is_nearest, channel, channels, .. } = self;
        Job { lookup, weights, is_nearest, channel, channels: channels.into(), ..job }
    }

    /// Its fields in order, a byte each.
    pub fn bytes(self) -> [u8; size_of::<Self>()] {
        bytemuck::cast(self)
    }
}
