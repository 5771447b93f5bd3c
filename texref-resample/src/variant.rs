//! The choices that a kernel is compiled for.
//!
//! The PTX has every map, filter and kind of target, and picks among them by placeholders. The loader fills those in, so
//! the driver drops the other paths before it optimizes. That takes half the time, and leaves fewer registers.

use bytemuck::{NoUninit, Zeroable};

use crate::job::{Channel, Job, Lookup, Weights};

/// What a source's z counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Zeroable)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Zeroable)]
#[repr(u8)]
pub enum Store {
    /// At its address, in one access.
    Whole,
    /// Each channel at an address of its own.
    Apart,
    /// Through a surface of two axes.
    Surface,
    /// Through one of three.
    Volume,
    /// Through a layered one.
    Layers,
}

/// Each one is compiled when it is first launched.
#[derive(Clone, Copy, Debug, NoUninit, Zeroable)]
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

    /// That of a job.
    pub fn new(job: &Job, depth: Depth, store: Store, has_srgb: bool) -> Self {
        let Job { lookup, weights, is_nearest, channel, channels, .. } = *job;
        Self { lookup, weights, is_nearest, channel, channels: channels as u8, depth, store, has_srgb }
    }

    /// The job that it was made of, with those fields taken from here, where the compiler can see their values.
    #[inline(always)]
    pub fn applied_to(self, job: Job) -> Job {
        let Self { lookup, weights, is_nearest, channel, channels, .. } = self;
        Job { lookup, weights, is_nearest, channel, channels: channels.into(), ..job }
    }

    /// One for each field.
    pub fn bytes(self) -> [u8; size_of::<Self>()] {
        bytemuck::cast(self)
    }
}
