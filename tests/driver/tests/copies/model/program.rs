//! One random program over a few pieces of storage of one texel type, and a few device slices.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use driver_double::{intercept, is_real};
use fastrand::Rng;
use texref::markers::Plain;
use texref::prelude::*;
use texref::rules::RgbMemory;
use texref::storage::{Region, RegionMut};
use texref::{CopySource, CopyTarget, Result};

use super::storage::{Scale, Size, Stored, Tested, noise};
use super::{Lack, World};
use crate::rig::typed;

/// Where a box lies in some bytes.
#[derive(Clone, Copy, Debug)]
struct Rows {
    start: usize,
    row: usize,
    slice: usize,
    /// The bytes of one element.
    element: usize,
    size: Size,
}

impl Rows {
    fn within(whole: Size, [x, y, z]: Size, size: Size, element: usize) -> Self {
        let (row, slice) = (whole[0] * element, whole[0] * whole[1] * element);
        Self { start: z * slice + y * row + x * element, row, slice, element, size }
    }

    fn ranges(self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let [width, height, depth] = self.size;
        let starts = (0..height * depth)
            .map(move |row| self.start + row / height * self.slice + row % height * self.row);
        starts.map(move |start| start..start + width * self.element)
    }

    fn end(self) -> usize {
        self.ranges().next_back().unwrap().end
    }

    /// What the model does for a copy. An element that grows gets `alpha`, and one that shrinks loses it.
    fn copy(self, from: &[u8], target: Self, to: &mut [u8], alpha: &[u8]) {
        for (from, range) in self.ranges().map(|range| &from[range]).zip(target.ranges()) {
            if self.element == target.element {
                to[range].copy_from_slice(from);
                continue;
            }
            let color = self.element.min(target.element);
            for (to, from) in to[range].chunks_mut(target.element).zip(from.chunks(self.element)) {
                to[..color].copy_from_slice(&from[..color]);
                to[color..].copy_from_slice(&alpha[..target.element - color]);
            }
        }
    }
}

/// A box of one level.
#[derive(Clone, Copy, Debug)]
struct Part {
    storage: usize,
    level: usize,
    origin: Size,
    rows: Rows,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Linear {
    Pageable,
    Pinned,
    /// The device slice of that index.
    Device(usize),
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Fill,
    /// From that other storage.
    Between(Part),
    Linear {
        memory: Linear,
        rows: Rows,
        is_upload: bool,
        is_strided: bool,
        is_rgb: bool,
    },
    /// An upload and a download that own their pinned memory, or that use cudarc's.
    WholePinned {
        is_async: bool,
    },
}

/// Copies between a region and elements of type `P`.
trait Layout<T, P> {
    fn upload(
        to: RegionMut<T>,
        stream: &Arc<CudaStream>,
        from: &(impl CopySource<P> + RgbMemory + ?Sized),
    ) -> Result<()>;
    fn download(
        from: Region<T>,
        stream: &Arc<CudaStream>,
        to: &mut (impl CopyTarget<P> + RgbMemory + ?Sized),
    ) -> Result<()>;
}

struct AsStored;
struct AsRgb;

impl<T> Layout<T, T> for AsStored {
    fn upload(
        mut to: RegionMut<T>,
        stream: &Arc<CudaStream>,
        from: &(impl CopySource<T> + ?Sized),
    ) -> Result<()> {
        to.copy_from(stream, from)
    }
    fn download(
        from: Region<T>,
        stream: &Arc<CudaStream>,
        to: &mut (impl CopyTarget<T> + ?Sized),
    ) -> Result<()> {
        from.copy_to(stream, to)
    }
}

impl<T: Tested> Layout<T, T::Channel> for AsRgb {
    fn upload(
        to: RegionMut<T>,
        stream: &Arc<CudaStream>,
        from: &(impl CopySource<T::Channel> + RgbMemory + ?Sized),
    ) -> Result<()> {
        T::copy_from_rgb(to, stream, from)
    }
    fn download(
        from: Region<T>,
        stream: &Arc<CudaStream>,
        to: &mut (impl CopyTarget<T::Channel> + RgbMemory + ?Sized),
    ) -> Result<()> {
        T::copy_to_rgb(from, stream, to)
    }
}

pub(super) struct Program<'a, T> {
    world: &'a mut World,
    rng: &'a mut Rng,
    scale: Scale,
    contexts: usize,
    /// Each with its context.
    storage: Vec<(Stored<T>, usize)>,
    /// Each with what it should hold.
    slices: Vec<(CudaSlice<u8>, Vec<u8>)>,
    /// Of the widest alignment that a texel has.
    pinned: PinnedBuffer<u32>,
    /// The driver's functions that the latest copy called.
    calls: Vec<&'static str>,
}

/// Makes a call of texref's on a device with that lack.
fn call<R>(lack: Lack, calls: &mut Vec<&'static str>, body: impl FnOnce() -> R) -> R {
    let hook = |function| {
        calls.push(function);
        lack.refusal(function)
    };
    intercept(hook, body)
}

impl<'a, T: Tested> Program<'a, T> {
    pub fn new(world: &'a mut World, rng: &'a mut Rng, scale: Scale, contexts: usize) -> Result<Self> {
        let (makers, mut storage, mut slices) = (T::makers(), Vec::new(), Vec::new());
        while storage.len() < 3 {
            let context = storage.len() % contexts;
            let (make, stream) =
                (rng.choice(&makers).unwrap(), rng.choice(&world.contexts[context].1).unwrap());
            // The trial's array is the one that comes after the kernel is loaded, and so after the storage's own.
            let mut arrays = 0;
            let hook = |function| {
                arrays += usize::from(matches!(
                    function,
                    "cuArray3DCreate_v2" | "cuMipmappedArrayCreate" | "cuMemAllocPitch_v2"
                ));
                world.lack.refusal(function).filter(|_| function != "cuArray3DCreate_v2" || arrays > 1)
            };
            storage.extend(intercept(hook, || make(rng, stream, scale))?.map(|stored| (stored, context)));
        }
        let room = |stored: &Stored<T>| {
            let [width, height, depth] = stored.levels[0].size;
            (width * size_of::<T>() + 40) * (height + 3) * depth + 64
        };
        let bytes = storage.iter().map(|(stored, _)| room(stored)).max().unwrap();
        for context in [0, contexts - 1] {
            let (expected, stream) = (noise(rng, bytes), rng.choice(&world.contexts[context].1).unwrap());
            slices.push((stream.clone_htod(&expected)?, expected));
        }
        let pinned = PinnedBuffer::zeros(world.contexts[0].1[0].context(), bytes.div_ceil(4))?;
        Ok(Self { world, rng, scale, contexts, storage, slices, pinned, calls: Vec::new() })
    }

    /// Some programs are checked whole after each operation. The others run ahead of the device, to test the order.
    pub fn run(mut self, length: usize) -> Result<()> {
        let is_stepwise = self.rng.u8(..if length > 100 { 6 } else { 2 }) == 0;
        for _ in 0..length {
            let (part, stream) = (self.part(None, None), self.stream()?);
            let (part, operation) = self.operation(part);
            self.calls.clear();
            let what = (std::any::type_name::<T>(), self.world.operations, part, operation);
            self.perform(&stream, part, operation).inspect_err(|_| eprintln!("{what:?}"))?;
            self.count_route(part, operation);
            if is_stepwise {
                self.check(|storage| storage == part.storage, &what)?;
            }
        }
        self.check(|_| true, &"the end")
    }

    /// A stream of any context, which is now and then held back.
    fn stream(&mut self) -> Result<Arc<CudaStream>> {
        let (kernels, streams) = &self.world.contexts[self.rng.usize(..self.contexts)];
        let stream = self.rng.choice(streams).unwrap();
        if self.rng.u32(..if is_real() { 400 } else { 4 }) == 0 {
            typed!(kernels, hold(stream, 1))?;
        }
        Ok(stream.clone())
    }

    /// A box of at most that size, in any storage but that one.
    fn part(&mut self, at_most: Option<Size>, not_in: Option<usize>) -> Part {
        let rng = &mut *self.rng;
        let storage = not_in.map_or(0, |other| other + 1)
            + rng.usize(..self.storage.len() - usize::from(not_in.is_some()));
        let storage = storage % self.storage.len();
        let levels = &self.storage[storage].0.levels;
        let level = if rng.u8(..4) == 0 { levels.len() - 1 } else { 0 };
        let (whole, mut origin, mut size) = (levels[level].size, [0; 3], [0; 3]);
        let is_most = rng.u8(..if self.scale == Scale::Large { 8 } else { 2 }) > 0;
        for axis in 0..3 {
            size[axis] = match at_most {
                Some(size) => size[axis].min(whole[axis]),
                None if is_most => whole[axis] - rng.usize(..=(whole[axis] / 40).min(20)),
                None => rng.usize(1..=whole[axis]),
            };
            origin[axis] = rng.usize(..=whole[axis] - size[axis]);
        }
        // Around the column from which the driver misplaces a box.
        let edge = (64 << 10) / size_of::<T>() + 2 - rng.usize(..5);
        if edge < whole[0] && rng.u8(..4) == 0 {
            (origin[0], size[0]) = (edge, size[0].min(whole[0] - edge));
        }
        Part { storage, level, origin, rows: Rows::within(whole, origin, size, size_of::<T>()) }
    }

    fn operation(&mut self, mut part: Part) -> (Part, Operation) {
        let memory = match self.rng.u16(..400) {
            0..40 => return (part, Operation::Fill),
            40..120 => {
                let other = self.part(Some(part.rows.size), Some(part.storage));
                part.rows.size = other.rows.size;
                return (part, Operation::Between(other));
            }
            120..122 => return (part, Operation::WholePinned { is_async: self.rng.bool() }),
            122..200 => Linear::Pageable,
            200..240 => Linear::Pinned,
            _ => Linear::Device(self.rng.usize(..self.slices.len())),
        };
        let (rng, size) = (&mut *self.rng, part.rows.size);
        let (is_upload, is_strided, is_rgb) =
            (rng.bool(), rng.bool(), !T::OPAQUE.is_empty() && rng.u8(..4) == 0);
        let mut rows =
            Rows::within(size, [0; 3], size, size_of::<T>() - if is_rgb { T::OPAQUE.len() } else { 0 });
        if is_strided {
            rows.row += rng.usize(..10) << rng.u8(..3);
            let padding = if rng.bool() { rows.row * rng.usize(..3) } else { rng.usize(..9) };
            rows.slice = rows.row * size[1] + padding;
        }
        // Device memory is at any address, and the host's is aligned for its type.
        rows.start = rng.usize(..2)
            * rng.usize(..8)
            * if matches!(memory, Linear::Device(_)) { 1 } else { align_of::<T>() };
        (part, Operation::Linear { memory, rows, is_upload, is_strided, is_rgb })
    }

    fn perform(&mut self, stream: &Arc<CudaStream>, part: Part, operation: Operation) -> Result<()> {
        let (Part { storage, level, origin, rows }, lack) = (part, self.world.lack);
        let (size, packed) = (rows.size, Rows::within(rows.size, [0; 3], rows.size, size_of::<T>()));
        match operation {
            Operation::Fill => {
                let (texel, (stored, _)) = (noise(self.rng, size_of::<T>()), &mut self.storage[storage]);
                let row = texel.repeat(size[0]);
                rows.ranges().for_each(|range| stored.levels[level].expected[range].copy_from_slice(&row));
                let mut region = stored.boxes.region_mut(level, origin, size)?;
                call(lack, &mut self.calls, || region.fill(stream, bytemuck::pod_read_unaligned(&texel)))
            }
            Operation::Between(other) => {
                let [(to, _), (from, _)] = self.storage.get_disjoint_mut([storage, other.storage]).unwrap();
                other.rows.copy(
                    &from.levels[other.level].expected,
                    rows,
                    &mut to.levels[level].expected,
                    &[],
                );
                let (mut to, from) = (
                    to.boxes.region_mut(level, origin, size)?,
                    from.boxes.region(other.level, other.origin, size)?,
                );
                // Either side's context may carry it out.
                let is_upload = self.rng.bool();
                call(lack, &mut self.calls, || {
                    if is_upload { to.copy_from(stream, &from) } else { from.copy_to(stream, &mut to) }
                })
            }
            Operation::Linear { memory, rows, is_upload, is_strided, is_rgb } => match is_rgb {
                true => self.linear::<T::Channel, AsRgb>(stream, part, memory, rows, is_upload, is_strided),
                false => self.linear::<T, AsStored>(stream, part, memory, rows, is_upload, is_strided),
            },
            Operation::WholePinned { is_async } => {
                let (bytes, other, (stored, _)) =
                    (noise(self.rng, packed.end()), self.stream()?, &mut self.storage[storage]);
                let (texels, context) = (bytemuck::pod_collect_to_vec::<u8, T>(&bytes), stream.context());
                packed.copy(&bytes, rows, &mut stored.levels[level].expected, &[]);
                let found = if is_async {
                    let (full, empty) = (
                        PinnedBuffer::from_slice(context, &texels)?,
                        PinnedBuffer::zeros(context, texels.len())?,
                    );
                    let _upload =
                        stored.boxes.region_mut(level, origin, size)?.copy_from_async(stream, full)?;
                    stored.boxes.region(level, origin, size)?.copy_to_async(&other, empty)?.wait()?.to_vec()
                } else {
                    // SAFETY: every element is written before it is read.
                    let mut pinned = unsafe { context.alloc_pinned_with_flags::<T>(texels.len(), 0) }?;
                    pinned.as_mut_slice()?.copy_from_slice(&texels);
                    stored.boxes.region_mut(level, origin, size)?.copy_from(stream, &pinned)?;
                    pinned.as_mut_slice()?.fill(T::zeroed());
                    stored.boxes.region(level, origin, size)?.copy_to(&other, &mut pinned)?;
                    pinned.as_slice()?.to_vec()
                };
                assert_same(cast_slice(&found), &bytes, &(part, operation));
                Ok(())
            }
        }
    }

    fn linear<P: Pod + Plain, L: Layout<T, P>>(
        &mut self,
        stream: &Arc<CudaStream>,
        part @ Part { storage, level, origin, rows: inside }: Part,
        memory: Linear,
        rows: Rows,
        is_upload: bool,
        is_strided: bool,
    ) -> Result<()> {
        let ((stored, _), lack, calls) = (&mut self.storage[storage], self.world.lack, &mut self.calls);
        let length = (rows.end() - rows.start).div_ceil(size_of::<P>());
        let span = rows.start..rows.start + length * size_of::<P>();
        let mut mirror = |linear: &mut [u8]| match is_upload {
            true => rows.copy(linear, inside, &mut stored.levels[level].expected, T::OPAQUE),
            false => inside.copy(&stored.levels[level].expected, rows, linear, &[]),
        };
        macro_rules! copy {
            ($elements:expr) => {{
                let (mut elements, boxes) = ($elements, &mut stored.boxes);
                let strided = |elements| {
                    Strided::new(elements, Pitch::Bytes(rows.row)).with_slice_pitch(Pitch::Bytes(rows.slice))
                };
                call(lack, calls, || match (is_upload, is_strided) {
                    (true, false) => {
                        L::upload(boxes.region_mut(level, origin, rows.size)?, stream, &elements)
                    }
                    (true, true) => L::upload(
                        boxes.region_mut(level, origin, rows.size)?,
                        stream,
                        &strided(&mut elements),
                    ),
                    (false, false) => {
                        L::download(boxes.region(level, origin, rows.size)?, stream, &mut elements)
                    }
                    (false, true) => L::download(
                        boxes.region(level, origin, rows.size)?,
                        stream,
                        &mut strided(&mut elements),
                    ),
                })
            }};
        }
        if let Linear::Device(index) = memory {
            let (slice, expected) = &mut self.slices[index];
            mirror(expected);
            let mut view = slice.slice_mut(span);
            // SAFETY: any bits are a `P`, and only texref reads them.
            return copy!(unsafe { view.transmute_mut::<P>(length) }.unwrap());
        }
        let (mut expected, mut pageable) = (noise(self.rng, span.end + 8), vec![0_u32; span.end / 4 + 3]);
        let host: &mut [u8] =
            cast_slice_mut(if memory == Linear::Pinned { &mut self.pinned[..] } else { &mut pageable });
        let host = &mut host[..expected.len()];
        host.copy_from_slice(&expected);
        mirror(&mut expected);
        copy!(cast_slice_mut::<u8, P>(&mut host[span]))?;
        assert_same(
            host,
            &expected,
            &(std::any::type_name::<T>(), self.world.operations, part, memory, rows),
        );
        Ok(())
    }

    /// Tells the route by the driver calls that it made.
    fn count_route(&mut self, part: Part, operation: Operation) {
        let count = |function| self.calls.iter().filter(|&&call| call == function).count();
        let [launches, buffers, peers] =
            ["cuLaunchKernel", "cuMemAlloc_v2", "cuMemcpy3DPeerAsync"].map(count);
        let (copies, size) = (peers + count("cuMemcpy3DAsync_v2"), part.rows.size);
        let is_large = size.iter().product::<usize>() * size_of::<T>() >= 2 << 20;
        let by_size = |small, large| if is_large { large } else { small };
        let route = match operation {
            Operation::WholePinned { .. } => "whole pinned buffers",
            Operation::Linear { memory: Linear::Device(_), is_rgb: true, .. } if launches == 0 => {
                "RGB through the host"
            }
            Operation::Linear { is_rgb: true, .. } if launches > 0 && copies >= 2 && buffers == 2 => {
                "RGB through buffers"
            }
            _ if launches > 0 && copies == 0 => by_size("kernel, small", "kernel, large"),
            _ if launches > 0 => "after a trial",
            _ if buffers > 0 => "detour",
            Operation::Fill => "fill from the host",
            Operation::Linear { memory: Linear::Pageable | Linear::Pinned, .. } => {
                match is_large && count("cuEventQuery") > 0 {
                    true => "staged",
                    false => by_size("direct, small", "direct, large"),
                }
            }
            _ if copies > size[2] => "strips",
            _ if peers > 0 => "across contexts",
            _ => by_size("driver, small", "driver, large"),
        };
        *self.world.routes.entry(route).or_default() += 1;
        self.world.operations += 1;
    }

    /// Compares every level of that storage, and every slice, with the model.
    fn check(&self, is_chosen: impl Fn(usize) -> bool, what: &impl std::fmt::Debug) -> Result<()> {
        let streams = self.world.contexts.each_ref().map(|(_, streams)| &streams[0]);
        // cudarc's own read comes first, since it must be in order with no other wait.
        for (slice, expected) in &self.slices {
            assert_same(&slice.stream().clone_dtoh(slice)?, expected, &("a slice", what));
        }
        streams[..self.contexts].iter().try_for_each(|stream| stream.context().synchronize())?;
        for (index, (stored, context)) in
            self.storage.iter().enumerate().filter(|&(index, _)| is_chosen(index))
        {
            for level in &stored.levels {
                assert_same(
                    &level.download(streams[*context])?,
                    &level.expected,
                    &(stored.boxes.name(), index, level.size, what),
                );
            }
        }
        Ok(())
    }
}

#[track_caller]
fn assert_same(found: &[u8], expected: &[u8], what: &impl std::fmt::Debug) {
    let wrong = || (0..found.len()).filter(|&index| found[index] != expected[index]);
    assert!(found == expected, "{} bytes differ, from {:?}: {what:?}", wrong().count(), wrong().next());
}
