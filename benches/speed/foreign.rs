//! A decoder's ring of NV12 frames, each scaled to an `f16` tensor by the kernel of the example `video`.

use std::ptr;
use std::sync::Arc;

use texref::cudarc::driver::sys::{self, CUdeviceptr};
use texref::launch::DeviceHandle;
use texref::prelude::*;
use texref::storage::CudaLinear;
use texref::video::{ChromaSiting, ColorMatrix, ColorRange, ColorSpace, FrameColor, Nv12, VideoFrame};

use crate::bench::{Bench, Result, Row, noise, same_bits};
use crate::raw::{self, Object};

texture! {
    Luma<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    Chroma<[u8; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}
kernels! {
    Kernels from "examples/video/video.ptx" {
        fn to_tensor(luma: &Luma, chroma: &Chroma, color: FrameColor, width: i32, height: i32, planes: &mut [f16]);
    }
}

const HDTV: ColorSpace =
    ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
const EXTENT: [usize; 2] = [1920, 1080];
const PITCH: usize = 2048;
const RING: usize = 8;
const FRAMES: u32 = 25 * RING as u32;
const TENSOR: [i32; 2] = [640, 360];
const GRID: LaunchConfig =
    LaunchConfig { grid_dim: (40, 23, 1), block_dim: (16, 16, 1), shared_mem_bytes: 0 };

struct Surface {
    memory: Arc<CudaSlice<u8>>,
    planes: [CUdeviceptr; 2],
}

impl Surface {
    fn new(stream: &Arc<CudaStream>, number: usize) -> Result<Self> {
        let memory = stream.clone_htod(&noise::<u8>(PITCH * EXTENT[1] * 3 / 2 + number))?;
        let luma = raw::address(&memory);
        Ok(Self { memory: Arc::new(memory), planes: [luma, luma + (PITCH * EXTENT[1]) as u64] })
    }

    fn frame(&self) -> Result<VideoFrame<Nv12>> {
        let planes = self.planes.map(|address| (address, Pitch::Bytes(PITCH)));
        // SAFETY: the memory is the owner, and was written on the stream that reads it.
        Ok(unsafe {
            VideoFrame::<Nv12>::from_raw(self.memory.context(), EXTENT, planes, HDTV, self.memory.clone())
        }?)
    }

    fn objects(&self) -> Result<[Object; 2]> {
        let plane = |index: usize| {
            let format = (sys::CUarray_format::CU_AD_FORMAT_UNSIGNED_INT8, 1 + index as u32);
            // SAFETY: the plane has that extent, and the ring outlives every object.
            unsafe { Object::rows(self.planes[index], format, EXTENT.map(|length| length >> index), PITCH) }
        };
        Ok([plane(0)?, plane(1)?])
    }
}

/// Calls `work` with each of the items in turn, for ever.
fn in_turn<'a, T, R>(items: &'a [T], mut work: impl FnMut(&'a T) -> R) -> impl FnMut() -> R {
    let mut items = items.iter().cycle();
    move || work(items.next().expect("the ring is not empty"))
}

pub fn rows(bench: &mut Bench) -> Result {
    let row =
        |how: &str, against| Row::new(format!("NV12 1080p to 640×360 f16, {how}"), against).calls(FRAMES);
    let rows @ [kept, kept_by_hand, viewed, kept_views, anew, anew_by_hand] = &[
        row("a kept ring of foreign frames", "kept raw objects").target(1.0 / 1.2),
        row("a kept ring of foreign frames", "kept raw objects, and an event for each frame"),
        row("a kept ring, through views made for each launch", "kept raw objects").target(1.0 / 1.2),
        row("a kept ring, through kept views", "kept raw objects").target(1.0 / 1.2),
        row("each frame wrapped anew", "kept raw objects"),
        row("each frame wrapped anew", "raw objects made, awaited and destroyed"),
    ];
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let stream = &bench.stream();
    let kernels = Kernels::load(stream.context())?;
    let ring = (0..RING).map(|number| Surface::new(stream, number)).collect::<Result<Vec<_>>>()?;
    let frames = ring.iter().map(Surface::frame).collect::<Result<Vec<_>>>()?;
    let objects = ring.iter().map(Surface::objects).collect::<Result<Vec<_>>>()?;
    let zeros = || stream.alloc_zeros::<f16>(3 * (TENSOR[0] * TENSOR[1]) as usize);
    let (expected, mut tensor) = (zeros()?, CudaLinear::<f16>::from_device_slice(zeros()?)?);

    let (color, target, [width, height]) = (frames[0].color(), raw::address(&expected), TENSOR);
    let by_hand = |objects: &[Object; 2]| {
        let extent = [EXTENT[0] as u32, EXTENT[1] as u32, 1];
        // The kernel asks only the luma for its extent.
        let [luma, chroma] = objects.each_ref().map(|object| DeviceHandle {
            handle: object.handle(),
            extent,
            ..DeviceHandle::default()
        });
        let mut arguments = [
            pointer(&luma),
            pointer(&chroma),
            pointer(&color),
            pointer(&width),
            pointer(&height),
            pointer(&target),
        ];
        let (kernel, (x, y, _), arguments) =
            (kernels.to_tensor_function().cu_function(), GRID.grid_dim, arguments.as_mut_ptr());
        // SAFETY: these are the kernel's parameters, and each thread writes at most its own pixel.
        unsafe {
            sys::cuLaunchKernel(kernel, x, y, 1, 16, 16, 1, 0, stream.cu_stream(), arguments, ptr::null_mut())
        }
        .result()
    };
    let convert = |frame: &VideoFrame<Nv12>, tensor: &mut CudaLinear<f16>| {
        // SAFETY: each thread writes at most its own pixel.
        unsafe {
            kernels.to_tensor(
                stream,
                GRID,
                frame.luma(),
                frame.chroma(),
                frame.color(),
                width,
                height,
                tensor,
            )
        }
    };
    // A raw ring needs the event to know when the decoder may have a surface back. A launch over storage records one.
    let read = stream.context().new_event(None)?;
    let marked = |objects| {
        by_hand(objects)?;
        // SAFETY: both are alive.
        unsafe { sys::cuEventRecord(read.cu_event(), stream.cu_stream()) }.result()
    };
    let through_views = |frame: &VideoFrame<Nv12>, tensor: &mut CudaLinear<f16>| {
        let (luma, chroma) = (Luma::object(stream, frame.luma())?, Chroma::object(stream, frame.chroma())?);
        let planes = &mut tensor.pointer_mut(stream)?;
        // SAFETY: each thread writes at most its own pixel.
        unsafe { kernels.to_tensor(stream, GRID, &luma, &chroma, frame.color(), width, height, planes) }
    };
    let wrap_anew = |surface: &Surface, tensor: &mut CudaLinear<f16>| -> Result {
        let mut frame = surface.frame()?;
        frame.written_on(stream)?;
        Ok(convert(&frame, tensor)?)
    };
    let made_anew = |surface: &Surface| -> Result {
        let objects = surface.objects()?;
        Ok(by_hand(&objects).and_then(|()| raw::synchronize(stream))?)
    };
    let check = |bench: &mut Bench, row, tensor: &mut CudaLinear<f16>| -> Result {
        bench.check(row, same_bits(&tensor.to_vec(stream)?, &stream.clone_dtoh(&expected)?));
        Ok(tensor.fill(stream, f16::ZERO)?)
    };

    bench.compare(kept, in_turn(&objects, by_hand), in_turn(&frames, |frame| convert(frame, &mut tensor)))?;
    check(bench, kept, &mut tensor)?;
    bench.compare(
        kept_by_hand,
        in_turn(&objects, marked),
        in_turn(&frames, |frame| convert(frame, &mut tensor)),
    )?;
    check(bench, kept_by_hand, &mut tensor)?;
    bench.compare(
        viewed,
        in_turn(&objects, by_hand),
        in_turn(&frames, |frame| through_views(frame, &mut tensor)),
    )?;
    check(bench, viewed, &mut tensor)?;
    {
        let views = frames
            .iter()
            .map(|frame| Ok((Luma::object(stream, frame.luma())?, Chroma::object(stream, frame.chroma())?)));
        let (views, mut planes) = (views.collect::<Result<Vec<_>>>()?, tensor.pointer_mut(stream)?);
        // SAFETY: each thread writes at most its own pixel.
        let launch = in_turn(&views, |(luma, chroma)| unsafe {
            kernels.to_tensor(stream, GRID, luma, chroma, color, width, height, &mut planes)
        });
        bench.compare(kept_views, in_turn(&objects, by_hand), launch)?;
    }
    check(bench, kept_views, &mut tensor)?;
    bench.compare(
        anew,
        in_turn(&objects, by_hand),
        in_turn(&ring, |surface| wrap_anew(surface, &mut tensor)),
    )?;
    check(bench, anew, &mut tensor)?;
    bench.compare(
        anew_by_hand,
        in_turn(&ring, made_anew),
        in_turn(&ring, |surface| wrap_anew(surface, &mut tensor)),
    )?;
    check(bench, anew_by_hand, &mut tensor)?;

    drop(frames);
    texref::release_caches(stream.context())?;
    bench.check(anew, ring.iter().all(|surface| Arc::strong_count(&surface.memory) == 1));
    Ok(())
}

fn pointer<T>(value: &T) -> *mut std::ffi::c_void {
    ptr::from_ref(value).cast_mut().cast()
}
