//! Textures and frames, as the arithmetic samples them.

use core::arch::asm;
use core::marker::PhantomData;

use texref_resample::job::Source;
use texref_resample::launch::Item;
use texref_resample::variant::Depth;
use texref_types::device::{ChromaUnits, DeviceFrame};
use texref_types::gpu::{Unit, block};
use texref_types::lanes::{Coordinates, Values, value};
use texref_types::*;

use crate::variant::variant;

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
pub unsafe fn open_own<S: Opened, const RANK: usize>(texel_size: [f32; 3], z: u32) -> (Item, S) {
    // A batch's blocks are flat, and the compiler knows that a warp shares a block's z.
    let index = if RANK == 2 && variant().depth == Depth::Batch { block()[2] } else { 0 };
    // SAFETY: the caller vouches for it, and a batch's launch has a z for each of its items.
    let item = unsafe { item(index) };
    // SAFETY: likewise.
    (item, unsafe { S::open(item, texel_size, layer(z)) })
}

/// The layer with that z, if the source has layers.
#[inline(always)]
pub fn layer(z: u32) -> Option<u32> {
    (variant().depth == Depth::Layers).then_some(z)
}

/// A kind of source.
pub trait Opened: Sized {
    /// # Safety
    ///
    /// The item's handles are live, and of this kind. It has layers if and only if one is given.
    unsafe fn open(item: Item, texel_size: [f32; 3], layer: Option<u32>) -> Self;
}

fn handle(handle: u64, flags: u32) -> DeviceHandle {
    DeviceHandle { handle, offset: flags, ..DeviceHandle::default() }
}

/// Textures with `RANK` blended axes.
pub struct Textures<const RANK: usize> {
    handle: DeviceHandle,
    texel_size: [f32; 3],
    layer: Option<u32>,
}

impl<const RANK: usize> Opened for Textures<RANK> {
    #[inline(always)]
    unsafe fn open(item: Item, texel_size: [f32; 3], layer: Option<u32>) -> Self {
        Self { handle: handle(item.handles[0], item.flags), texel_size, layer }
    }
}

impl<const RANK: usize> Textures<RANK> {
    #[inline(always)]
    fn sample_as<D: DeclaredTexture, const L: usize>(
        &self,
        positions: &Coordinates<L>,
        layer: u32,
    ) -> Values<L> {
        // SAFETY: `open` was promised the handle, and `sample` has chosen its shape.
        let (texture, texel_size) = (unsafe { Unit::<D>::new(self.handle) }, self.texel_size);
        each_lane(
            positions,
            #[inline(always)]
            |[x, y, z]| {
                bytemuck::must_cast(
                    texture.sample([x * texel_size[0], y * texel_size[1], z * texel_size[2]], layer),
                )
            },
        )
    }
}

impl<const RANK: usize, const L: usize> Source<L> for Textures<RANK> {
    #[inline(always)]
    fn sample(&self, positions: &Coordinates<L>) -> Values<L> {
        match self.layer {
            _ if RANK == 3 => self.sample_as::<Floats<D3>, L>(positions, 0),
            Some(layer) => self.sample_as::<Floats<D2Layered>, L>(positions, layer),
            None => self.sample_as::<Floats<D2>, L>(positions, 0),
        }
    }
}

/// Frames of video.
pub struct Frames(DeviceFrame);

impl Opened for Frames {
    #[inline(always)]
    unsafe fn open(Item { handles, color, .. }: Item, _: [f32; 3], _: Option<u32>) -> Self {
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
