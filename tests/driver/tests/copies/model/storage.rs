//! Every kind of storage behind one face, with what each of its levels should hold.

use std::any::Any;
use std::sync::Arc;

use bytemuck::Pod;
use fastrand::Rng;
use test_support::size_of_extent;
use texref::cudarc::driver::DeviceRepr;
use texref::cudarc::driver::sys::{self, CUmemorytype::*};
use texref::descriptor::ShapeKind;
use texref::prelude::*;
use texref::rules::{RgbMemory, kind};
use texref::storage::{Region, RegionMut};
use texref::{CopySource, CopyTarget, Result, Shape, Texels};

/// Elements along x, y and z. A compressed block is one element.
pub type Size = [usize; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Small,
    /// Rows past 32 and 64 KiB.
    LongRows,
    /// Enough to be staged, and for wide accesses.
    Large,
}

pub fn noise(rng: &mut Rng, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    rng.fill(&mut bytes);
    bytes
}

type Maker<T> = fn(&mut Rng, &Arc<CudaStream>, Scale) -> Result<Option<Stored<T>>>;

/// A texel or block type.
pub trait Tested: Pod + DeviceRepr + texref::markers::Plain + Sized {
    /// The texels along x and y of one element.
    const SIDE: usize = 1;
    /// The bytes of an opaque alpha, if it has RGB copies.
    const OPAQUE: &[u8] = &[];
    type Channel: Pod + texref::markers::Plain;

    fn makers() -> Vec<Maker<Self>>;

    fn copy_from_rgb(
        _: RegionMut<Self>,
        _: &Arc<CudaStream>,
        _: &(impl CopySource<Self::Channel> + RgbMemory + ?Sized),
    ) -> Result<()> {
        unreachable!("it has no alpha")
    }

    fn copy_to_rgb(
        _: Region<Self>,
        _: &Arc<CudaStream>,
        _: &mut (impl CopyTarget<Self::Channel> + RgbMemory + ?Sized),
    ) -> Result<()> {
        unreachable!("it has no alpha")
    }
}

/// Makers of an array, a chain and another owner's level in each of those shapes.
macro_rules! makers {
    ($($shape:ty),*) => {
        vec![$(
            (|rng, stream, scale| {
                let kind = rng.u8(..3);
                let Some(extent) = extent::<Self, $shape>(rng, scale, kind > 0) else { return Ok(None) };
                if kind == 0 {
                    return Stored::new(CudaArray::<Self, $shape>::zeros(stream, extent)?, 1, |array, _| &mut **array, ()).map(Some);
                }
                let levels = if extent[0] > 1 { 2 } else { 1 };
                let chain = CudaMipmappedArray::<Self, $shape>::zeros(stream, extent, levels)?;
                if kind == 1 {
                    return Stored::new(chain, levels, |chain, level| chain.level_mut(level).unwrap(), ()).map(Some);
                }
                stream.synchronize()?;
                // SAFETY: the chain is idle, is not used again, and is dropped after it.
                let adopted = unsafe { CudaArray::<Self, $shape>::from_raw(stream.context(), chain.level(0)?.cu_array()) }?;
                Stored::new(adopted, 1, |array, _| &mut **array, chain).map(Some)
            }) as Maker<Self>
        ),*]
    };
}

macro_rules! texels {
    ($($texel:ty: $channel:ty $(= $opaque:expr)?;)*) => {$(
        impl Tested for $texel {
            type Channel = $channel;

            fn makers() -> Vec<Maker<Self>> {
                let pitched: Maker<Self> = |rng, stream, scale| {
                    let image = CudaPitched::zeros(stream, extent::<Self, D2>(rng, scale, false).unwrap())?;
                    let rows = Raw::Rows(image.cu_device_ptr(), image.pitch());
                    Ok(Some(Stored::of(Box::new(Levels(image, |image, _| &mut **image, Box::new(()))), vec![rows])))
                };
                [makers!(D1, D2, D3, D1Layered, D2Layered, Cube, CubeLayered), vec![pitched; 2]].concat()
            }

            $(
                const OPAQUE: &[u8] = &<$channel>::to_ne_bytes($opaque);

                fn copy_from_rgb(mut to: RegionMut<Self>, stream: &Arc<CudaStream>, from: &(impl CopySource<$channel> + RgbMemory + ?Sized)) -> Result<()> {
                    to.copy_from_rgb::<$channel>(stream, from)
                }

                fn copy_to_rgb(from: Region<Self>, stream: &Arc<CudaStream>, to: &mut (impl CopyTarget<$channel> + RgbMemory + ?Sized)) -> Result<()> {
                    from.copy_to_rgb::<$channel>(stream, to)
                }
            )?
        }
    )*};
}
texels! {
    u8: u8;
    u16: u16;
    [u8; 4]: u8 = 255;
    [u16; 4]: u16 = 65535;
    [f32; 4]: f32 = 1.0;
}

macro_rules! blocks {
    ($($block:ty),*) => {$(
        impl Tested for $block {
            const SIDE: usize = 4;
            type Channel = u8;

            fn makers() -> Vec<Maker<Self>> {
                makers!(D2, D3, D2Layered, Cube, CubeLayered)
            }
        }
    )*};
}
blocks!(Bc1, Bc7);

/// A random extent of that scale, if the shape has one.
fn extent<T: Tested, S: Shape>(rng: &mut Rng, scale: Scale, is_chain: bool) -> Option<S::Extent> {
    let (kind, bytes, is_cube) = (S::KIND, size_of::<T>(), S::KIND.is_cube());
    let widest = match kind {
        ShapeKind::D1 | ShapeKind::D2 if !is_chain => 131_072,
        ShapeKind::D3 => 16_384,
        _ => 32_768,
    } / T::SIDE;
    let (rows, layers) = (rng.usize(1..=4), rng.usize(1..=3));
    let [width, rows, layers] = match scale {
        Scale::Small => [rng.usize(1..if is_cube { 12 } else { 70 }), rows, layers],
        Scale::LongRows if is_cube || widest * bytes < 32 << 10 => return None,
        Scale::LongRows => [(rng.usize(33_000..110_000) / bytes).min(widest), rows, layers],
        Scale::Large => {
            let elements = rng.usize(2_200_000..2_600_000) / bytes;
            let width = rng.usize(1150..1250);
            match kind {
                ShapeKind::D1 => return None,
                ShapeKind::D2 => [width, elements / width, 1],
                ShapeKind::D1Layered => [width, 1, (elements / width).min(2048)],
                _ if is_cube => [(elements / 6).isqrt(), 1, 1],
                _ => [width, elements / width / layers, layers],
            }
        }
    };
    // The last block of a row or column may be partial.
    let [width, rows] = [width, rows].map(|elements| elements * T::SIDE - rng.usize(..T::SIDE));
    let lengths = if matches!(kind, ShapeKind::D1Layered | ShapeKind::CubeLayered) {
        [width, layers, 0]
    } else {
        [width, rows, layers]
    };
    let mut extent = S::Extent::default();
    extent.as_mut().iter_mut().zip(lengths).for_each(|(axis, length)| *axis = length);
    Some(extent)
}

/// Storage without its shape and kind.
pub trait Boxes<T> {
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
    /// In texels.
    fn size(&mut self, level: usize) -> Size;
    fn region(&mut self, level: usize, origin: Size, size: Size) -> Result<Region<'_, T>>;
    fn region_mut(&mut self, level: usize, origin: Size, size: Size) -> Result<RegionMut<'_, T>>;
}

/// An owner, the way to its levels, and what must outlive it.
struct Levels<O, T, S, K>(O, fn(&mut O, usize) -> &mut Texels<T, S, K>, #[expect(dead_code)] Box<dyn Any>);

impl<O, T: Tested, S: Shape<Position: Default + AsMut<[usize]>>, K> Levels<O, T, S, K> {
    /// A box of elements as this shape counts it, in texels.
    fn positions(&mut self, level: usize, origin: Size, size: Size) -> [S::Position; 2] {
        let (whole, sides) = (self.size(level), [T::SIDE, T::SIDE, 1]);
        let origin: Size = std::array::from_fn(|axis| origin[axis] * sides[axis]);
        let size = std::array::from_fn(|axis| (size[axis] * sides[axis]).min(whole[axis] - origin[axis]));
        [origin, size].map(|[x, y, z]| {
            let (mut position, values) =
                (S::Position::default(), if S::KIND == ShapeKind::D1Layered { [x, z, 0] } else { [x, y, z] });
            position.as_mut().iter_mut().zip(values).for_each(|(axis, value)| *axis = value);
            position
        })
    }
}

impl<O, T: Tested, S: Shape<Position: Default + AsMut<[usize]>>, K> Boxes<T> for Levels<O, T, S, K> {
    fn size(&mut self, level: usize) -> Size {
        size_of_extent(S::KIND, self.1(&mut self.0, level).extent().as_ref())
    }

    fn region(&mut self, level: usize, origin: Size, size: Size) -> Result<Region<'_, T>> {
        let [origin, size] = self.positions(level, origin, size);
        self.1(&mut self.0, level).region(origin, size)
    }

    fn region_mut(&mut self, level: usize, origin: Size, size: Size) -> Result<RegionMut<'_, T>> {
        let [origin, size] = self.positions(level, origin, size);
        self.1(&mut self.0, level).region_mut(origin, size)
    }
}

#[derive(Clone, Copy, Debug)]
enum Raw {
    Array(sys::CUarray),
    Rows(sys::CUdeviceptr, usize),
}

pub struct Level {
    pub size: Size,
    /// Packed.
    pub expected: Vec<u8>,
    raw: Raw,
}

impl Level {
    /// Downloads all of an idle level with one call of the driver, past texref.
    pub fn download(&self, stream: &Arc<CudaStream>) -> Result<Vec<u8>> {
        let (mut bytes, [_, height, depth]) = (vec![0_u8; self.expected.len()], self.size);
        let (row, null) = (bytes.len() / height / depth, std::ptr::null_mut());
        let (kind, array, address, pitch) = match self.raw {
            Raw::Array(array) => (CU_MEMORYTYPE_ARRAY, array, 0, 0),
            Raw::Rows(address, pitch) => (CU_MEMORYTYPE_DEVICE, null, address, pitch),
        };
        #[rustfmt::skip]
        let copy = sys::CUDA_MEMCPY3D {
            srcMemoryType: kind, srcArray: array, srcDevice: address, srcHost: null.cast(), srcPitch: pitch, srcHeight: height,
            dstMemoryType: CU_MEMORYTYPE_HOST, dstArray: null, dstDevice: 0, dstHost: bytes.as_mut_ptr().cast(), dstPitch: row, dstHeight: height,
            srcXInBytes: 0, srcY: 0, srcZ: 0, srcLOD: 0, dstXInBytes: 0, dstY: 0, dstZ: 0, dstLOD: 0,
            WidthInBytes: row, Height: height, Depth: depth, reserved0: null.cast(), reserved1: null.cast(),
        };
        stream.context().bind_to_thread()?;
        // SAFETY: the box is the whole level, and the stream is waited for before the bytes move.
        unsafe { sys::cuMemcpy3DAsync_v2(&copy, stream.cu_stream()) }.result()?;
        stream.synchronize()?;
        Ok(bytes)
    }
}

pub struct Stored<T> {
    pub boxes: Box<dyn Boxes<T>>,
    pub levels: Vec<Level>,
}

impl<T: Tested> Stored<T> {
    fn new<O: 'static, S: Shape<Position: Default + AsMut<[usize]>>>(
        mut owner: O,
        levels: usize,
        level: fn(&mut O, usize) -> &mut Texels<T, S, kind::Array<Sampled>>,
        outliving: impl Any,
    ) -> Result<Self> {
        let raw = (0..levels).map(|index| Raw::Array(level(&mut owner, index).cu_array())).collect();
        Ok(Self::of(Box::new(Levels(owner, level, Box::new(outliving))), raw))
    }

    fn of(mut boxes: Box<dyn Boxes<T>>, raw: Vec<Raw>) -> Self {
        let levels = raw.into_iter().enumerate().map(|(level, raw)| {
            let [width, height, depth] = boxes.size(level);
            let size = [width.div_ceil(T::SIDE), height.div_ceil(T::SIDE), depth];
            Level { size, expected: vec![0; size.iter().product::<usize>() * size_of::<T>()], raw }
        });
        Self { levels: levels.collect(), boxes }
    }
}
