//! The operations that NPP has. Its libraries are loaded at run time.

use std::sync::Arc;

use libloading::{Library, library_filename};
use texref::cudarc::driver::DevicePtr;
use texref::cudarc::driver::sys::{CUdevice_attribute::*, CUstream};
use texref::kernel::upload;
use texref::prelude::{CudaSlice, CudaStream};

use crate::timing::{Measured, Result, median, probe};
use crate::work::{FRAMES, Operation, Work};

const LINEAR: i32 = 2;
const SUPER: i32 = 8;

/// `NppiSize`: a width and a height.
#[derive(Clone, Copy)]
#[repr(C)]
struct Size(i32, i32);

/// `NppiRect`: an origin and a size.
#[derive(Clone, Copy)]
#[repr(C)]
struct Rect(i32, i32, Size);

/// `NppStreamContext`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Context {
    stream: CUstream,
    device: i32,
    multiprocessors: i32,
    threads_per_multiprocessor: i32,
    threads_per_block: i32,
    shared_bytes_per_block: usize,
    capability: [i32; 2],
    stream_flags: u32,
    reserved: i32,
}

type Warp = unsafe extern "C" fn(u64, Size, i32, Rect, u64, i32, Rect, *const [f64; 3], i32, Context) -> i32;
type Remap =
    unsafe extern "C" fn(u64, Size, i32, Rect, u64, i32, u64, i32, u64, i32, Size, i32, Context) -> i32;
type Resize = unsafe extern "C" fn(u64, i32, Size, Rect, u64, i32, Size, Rect, i32, Context) -> i32;
type Nv12ToRgb = unsafe extern "C" fn(*const u64, i32, u64, i32, Size, Context) -> i32;

pub struct Npp {
    geometry: Library,
    color: Library,
    context: Context,
    stream: Arc<CudaStream>,
}

/// A positive status is only a warning.
fn check(status: i32) -> Result<()> {
    if status < 0 { Err(format!("status {status}").into()) } else { Ok(()) }
}

fn load(name: &str) -> Result<Library> {
    // SAFETY: NPP's libraries ask nothing of the program that loads them.
    Ok(unsafe { Library::new(format!("lib{name}.so.13")).or_else(|_| Library::new(library_filename(name))) }?)
}

impl Npp {
    /// The stream must be the default one, which has no flags.
    pub fn new(stream: &Arc<CudaStream>) -> Result<Self> {
        let attribute = |which| stream.context().attribute(which);
        let context = Context {
            stream: stream.cu_stream(),
            device: stream.context().ordinal() as i32,
            multiprocessors: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
            threads_per_multiprocessor: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?,
            threads_per_block: attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            shared_bytes_per_block: attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)? as usize,
            capability: stream.context().compute_capability()?.into(),
            stream_flags: 0,
            reserved: 0,
        };
        Ok(Self { geometry: load("nppig")?, color: load("nppicc")?, context, stream: stream.clone() })
    }

    fn address<T>(&self, slice: &CudaSlice<T>) -> u64 {
        slice.device_ptr(&self.stream).0
    }

    pub fn measure(&self, work: &Work) -> Result<Measured> {
        let (stream, context) = (&self.stream, self.context);
        let [size, extent] = [work.source, work.target].map(|[x, y, _]| Size(x as i32, y as i32));
        if work.operation == Operation::Nv12Batch {
            return self.frames(work, size, extent);
        }
        let source = upload(stream, &work.pixels())?;
        let target = stream.alloc_zeros::<u8>(4 * work.target[0] * work.target[1])?;
        let (from, from_step, whole) = (self.address(&source), 4 * size.0, Rect(0, 0, size));
        let (to, step, filled) = (self.address(&target), 4 * extent.0, Rect(0, 0, extent));
        let time = |call: &dyn Fn() -> i32| median(stream, &mut || check(call()));
        // SAFETY: each type is that of the function in NPP's header. Each image has its stated size, and outlives
        // the wait that ends a timing.
        let microseconds = unsafe {
            match work.operation {
                Operation::Affine | Operation::Perspective => {
                    let name = format!("nppiWarp{:?}_8u_C4R_Ctx", work.operation);
                    let (warp, rows) = (self.geometry.get::<Warp>(name.as_bytes())?, work.homography());
                    time(&|| {
                        warp(from, size, from_step, whole, to, step, filled, rows.as_ptr(), LINEAR, context)
                    })
                }
                Operation::Shrink => {
                    let resize = self.geometry.get::<Resize>(b"nppiResize_8u_C4R_Ctx")?;
                    time(&|| resize(from, from_step, size, whole, to, step, extent, filled, SUPER, context))
                }
                _ => {
                    let remap = self.geometry.get::<Remap>(b"nppiRemap_8u_C4R_Ctx")?;
                    let map =
                        |axis: usize| upload(stream, &work.lens(work.target, |at, by| at[axis] + by[axis]));
                    let maps = [map(0)?, map(1)?];
                    let [x, y] = maps.each_ref().map(|map| self.address(map));
                    time(&|| {
                        remap(
                            from, size, from_step, whole, x, step, y, step, to, step, extent, LINEAR, context,
                        )
                    })
                }
            }
        }?;
        Ok(Measured { microseconds, values: probe(work, &target, 4, 255.0)? })
    }

    /// Converts and resizes each frame. It does not pad, normalize or make planes.
    fn frames(&self, work: &Work, size: Size, extent: Size) -> Result<Measured> {
        let (stream, context, packed) = (&self.stream, self.context, work.frame());
        let longest = size.0.max(size.1);
        let fitted = Size(size.0 * extent.0 / longest, size.1 * extent.1 / longest);
        let (luma_bytes, result_bytes) =
            (work.source[0] * work.source[1], 3 * work.target[0] * work.target[1]);
        let frames = (0..FRAMES).map(|_| upload(stream, &packed)).collect::<texref::Result<Vec<_>>>()?;
        let buffers = [stream.alloc_zeros::<u8>(3 * luma_bytes)?, stream.alloc_zeros(FRAMES * result_bytes)?];
        let [rgb, results] = buffers.each_ref().map(|buffer| self.address(buffer));
        let lumas = Vec::from_iter(frames.iter().map(|frame| self.address(frame)));
        let (whole, filled) = (Rect(0, 0, size), Rect(0, 0, fitted));
        // SAFETY: as in `measure`.
        let microseconds = unsafe {
            let convert = self.color.get::<Nv12ToRgb>(b"nppiNV12ToRGB_8u_P2C3R_Ctx")?;
            let resize = self.geometry.get::<Resize>(b"nppiResize_8u_C3R_Ctx")?;
            median(stream, &mut || {
                lumas.iter().zip((results..).step_by(result_bytes)).try_for_each(|(&luma, to)| {
                    let planes = [luma, luma + luma_bytes as u64];
                    check(convert(planes.as_ptr(), size.0, rgb, 3 * size.0, size, context))?;
                    check(resize(
                        rgb,
                        3 * size.0,
                        size,
                        whole,
                        to,
                        3 * extent.0,
                        fitted,
                        filled,
                        LINEAR,
                        context,
                    ))
                })
            })
        }?;
        Ok(Measured { microseconds, values: Vec::new() })
    }
}
