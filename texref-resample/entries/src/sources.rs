//! Textures and frames, as the arithmetic samples them.

use core::arch::asm;
use core::marker::PhantomData;

use texref_resample::job::Source;
use texref_resample::launch::{Depth, Item, Reading};
use texref_types::device::{ChromaUnits, DeviceFrame};
use texref_types::gpu::{Unit, block};
use texref_types::lanes::{Coordinates, Values, value};
use texref_types::*;

/// Any texture of that shape that reads floats. The texture's own sampler filters it.
pub struct Floats<S>(PhantomData<S>);

macro_rules! shapes {
    ($($shape:ty),*) => {$(
        impl DeclaredTexture for Floats<$shape> {
            type Texel = Dyn<[f32; 4]>;
            type Shape = $shape;
            type Coords = Unnormalized;
            type Address = Clamp;
            type Filter = Point;
            type Read = Element;
            type Mipmaps = NoMipmaps;
            type BorderColor = Unset;
            type LevelOptions = Unset;
            type Anisotropy = Unset;
            type Seamless = Unset;
            type Gather = Unset;
        }
    )*};
}
shapes!(D2, D2Layered, D3);

/// One of the kernel's sources. Indexing the parameter in Rust would first copy all of it to each thread's memory.
///
/// # Safety
///
/// The kernel has that parameter, and `index` is inside it.
#[inline(always)]
unsafe fn item(index: u32) -> Item {
    let mut words = [0_u64; size_of::<Item>() / 8];
    for (word, offset) in words.iter_mut().zip((index as usize * size_of::<Item>()..).step_by(8)) {
        // SAFETY: the caller vouches for it.
        unsafe {
            asm!(
                "{{ .reg .b64 place; mov.b64 place, texref_resample_param_1; add.s64 place, place, {};",
                "ld.param.b64 {}, [place]; }}",
                in(reg64) offset, out(reg64) *word, options(pure, nomem, nostack),
            );
        }
    }
    bytemuck::cast(words)
}

/// The source that a thread reads for the target's `z`, with its item.
///
/// # Safety
///
/// The launch has made the parameters for sources of that kind and rank.
#[inline(always)]
pub unsafe fn open_own<S: Opened, const RANK: usize>(reading: Reading, z: u32) -> (Item, S) {
    // A batch's blocks are flat, and the compiler knows that a warp shares a block's z.
    let index = if RANK == 2 && reading.depth == Depth::Batch { block()[2] } else { 0 };
    // SAFETY: the caller vouches for it, and a batch's launch has a z for each of its items.
    let item = unsafe { item(index) };
    // SAFETY: likewise.
    (item, unsafe { S::open(item, reading, z) })
}

/// A kind of source.
pub trait Opened: Sized {
    /// # Safety
    ///
    /// The item's handles are live, and of this kind. `layer` is the one to read, if it has layers.
    unsafe fn open(item: Item, reading: Reading, layer: u32) -> Self;
}

fn handle(handle: u64, flags: u32) -> DeviceHandle {
    DeviceHandle { handle, offset: flags, ..DeviceHandle::default() }
}

/// Textures with `RANK` blended axes. `DEPTH` is their [`Depth`], unless it is `ANY_DEPTH`.
pub struct Textures<const RANK: usize, const DEPTH: u32 = ANY_DEPTH> {
    handle: DeviceHandle,
    reading: Reading,
    layer: u32,
}

const ANY_DEPTH: u32 = u32::MAX;
/// `D2` textures. A kernel that may meet layers too issues each fetch in both forms, so the shortest kernels know.
pub type Images = Textures<2, { Depth::Batch as u32 }>;
/// One `D2Layered` texture.
pub type Layers = Textures<2, { Depth::Layers as u32 }>;

impl<const RANK: usize, const DEPTH: u32> Opened for Textures<RANK, DEPTH> {
    #[inline(always)]
    unsafe fn open(item: Item, reading: Reading, layer: u32) -> Self {
        Self { handle: handle(item.handles[0], item.flags), reading, layer }
    }
}

impl<const RANK: usize, const DEPTH: u32> Textures<RANK, DEPTH> {
    #[inline(always)]
    fn sample_as<D: DeclaredTexture, const L: usize>(&self, positions: &Coordinates<L>) -> Values<L> {
        // SAFETY: `open` was promised the handle, and `sample` has chosen its shape.
        let (unit, scale) = (unsafe { Unit::<D>::new(self.handle) }, self.reading.unit);
        each_lane(
            positions,
            #[inline(always)]
            |[x, y, z]| {
                bytemuck::must_cast(unit.sample([x * scale[0], y * scale[1], z * scale[2]], self.layer))
            },
        )
    }
}

impl<const RANK: usize, const DEPTH: u32, const L: usize> Source<L> for Textures<RANK, DEPTH> {
    #[inline(always)]
    fn sample(&self, positions: &Coordinates<L>) -> Values<L> {
        let depth = if DEPTH == ANY_DEPTH { self.reading.depth as u32 } else { DEPTH };
        match RANK {
            3 => self.sample_as::<Floats<D3>, L>(positions),
            _ if depth == Depth::Layers as u32 => self.sample_as::<Floats<D2Layered>, L>(positions),
            _ => self.sample_as::<Floats<D2>, L>(positions),
        }
    }
}

/// Frames of video.
pub struct Frames(DeviceFrame);

impl Opened for Frames {
    #[inline(always)]
    unsafe fn open(Item { handles, color, .. }: Item, _: Reading, _: u32) -> Self {
        Self(DeviceFrame { planes: handles.map(|plane| handle(plane, 0)), color })
    }
}

impl<const L: usize> Source<L> for Frames {
    #[inline(always)]
    fn sample(&self, positions: &Coordinates<L>) -> Values<L> {
        // SAFETY: `open` was promised the handles.
        let planes = unsafe { self.0.planes() };
        each_lane(
            positions,
            #[inline(always)]
            |[x, y, _]| {
                let [red, green, blue] = planes.color.rgb(
                    #[inline(always)]
                    |place| sample_plane(planes.luma, place)[0],
                    #[inline(always)]
                    |site| match planes.chroma {
                        ChromaUnits::Paired(pairs) => sample_plane(pairs, site),
                        ChromaUnits::Apart([cb, cr]) => {
                            [sample_plane(cb, site)[0], sample_plane(cr, site)[0]]
                        }
                    },
                    [x, y],
                );
                [red, green, blue, 1.0]
            },
        )
    }
}

/// The first two channels.
#[inline(always)]
fn sample_plane<D: DeclaredTexture>(plane: Unit<'_, D>, [x, y]: [f32; 2]) -> [f32; 2] {
    value(plane.sample([x, y, 0.0], 0))
}

#[inline(always)]
fn each_lane<const L: usize>(positions: &Coordinates<L>, sample: impl Fn([f32; 3]) -> [f32; 4]) -> Values<L> {
    let mut values = [[0.0; L]; 4];
    for l in 0..L {
        let value = sample([positions[0][l], positions[1][l], positions[2][l]]);
        for channel in 0..4 {
            values[channel][l] = value[channel];
        }
    }
    values
}
