//! The driver's copy of a box of texels.

use std::ffi::c_void;
use std::ops::{Deref, Range};
use std::ptr;

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, CUarray, CUcontext, CUdeviceptr, CUmemorytype};

use super::allocation::{Allocation, Part};
use super::stream::Stream;
use super::{OutsideCapture, call};
use crate::check::linear::Strides;
use crate::copy::{detour, strips};
use crate::state::uses::Access;
use crate::vocabulary::{ShapeKind, Size};
use crate::{Resource, Result};

/// Borrowed host memory.
pub enum HostBytes<'a> {
    /// To read.
    Shared(&'a [u8]),
    /// To write.
    Exclusive(&'a mut [u8]),
}

impl Deref for HostBytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Shared(bytes) => bytes,
            Self::Exclusive(bytes) => bytes,
        }
    }
}

impl HostBytes<'_> {
    pub(crate) fn direction(&self) -> Direction {
        if matches!(self, Self::Shared(_)) { Direction::Upload } else { Direction::Download }
    }

    /// Returns `range`, and keeps only what follows it.
    pub(crate) fn split_off_front(&mut self, Range { start, end }: Range<usize>) -> Self {
        let reason = "the box was checked to lie inside";
        match self {
            Self::Shared(bytes) => Self::Shared(&bytes.split_off(..end).expect(reason)[start..]),
            Self::Exclusive(bytes) => {
                Self::Exclusive(&mut bytes.split_off_mut(..end).expect(reason)[start..])
            }
        }
    }
}

/// Which way a copy goes: an upload into storage, and a download out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Upload,
    Download,
}

impl Direction {
    /// The source, then the target.
    pub fn order<T>(self, host: T, device: T) -> (T, T) {
        match self {
            Self::Upload => (host, device),
            Self::Download => (device, host),
        }
    }

    pub fn device_access(self) -> Access {
        match self {
            Self::Upload => Access::Write,
            Self::Download => Access::Read,
        }
    }
}

/// Where the box lies on one side of a copy. It has been checked to lie inside that memory.
pub(crate) enum Place<'a> {
    Device(OnDevice<'a>),
    Host { bytes: HostBytes<'a>, strides: Strides },
}

/// A [`Place`] in device memory.
#[derive(Clone, Copy)]
pub(crate) enum OnDevice<'a> {
    Array { allocation: &'a Allocation, level: usize, origin: Size },
    Linear { context: CUcontext, address: CUdeviceptr, strides: Strides },
}

impl OnDevice<'_> {
    /// The place that many texels further along the rows.
    pub fn along_row(mut self, texels: usize, texel_bytes: usize) -> Self {
        match &mut self {
            Self::Array { origin: [x, ..], .. } => *x += texels,
            Self::Linear { address, .. } => *address += (texels * texel_bytes) as u64,
        }
        self
    }

    /// Whether a kernel of that context can read and write it.
    pub fn is_open_to_kernels(&self, of: &CudaContext) -> bool {
        match *self {
            Self::Array { allocation, .. } => {
                allocation.allows_surfaces && allocation.context.cuda.cu_ctx() == of.cu_ctx()
            }
            Self::Linear { context, .. } => context == of.cu_ctx(),
        }
    }
}

/// One side of the driver's descriptors.
struct End {
    kind: CUmemorytype,
    context: CUcontext,
    array: CUarray,
    device: CUdeviceptr,
    host: *mut c_void,
    /// In bytes, rows and slices.
    origin: Size,
    pitch: usize,
    rows: usize,
}

impl Place<'_> {
    fn strides(&self) -> Option<Strides> {
        match *self {
            Self::Device(OnDevice::Array { .. }) => None,
            Self::Device(OnDevice::Linear { strides, .. }) | Self::Host { strides, .. } => Some(strides),
        }
    }

    /// The greatest pitch of a copy, if this is a 1D layered array. The driver takes its layers for rows, and so
    /// steps through the other side by the row pitch.
    fn layers_as_rows(&self) -> Option<usize> {
        let Self::Device(OnDevice::Array { allocation, .. }) = self else { return None };
        (allocation.shape == ShapeKind::D1Layered).then_some(allocation.context.limits().copy_pitch)
    }

    /// This side, from slice `z` on. Linear memory is given those strides.
    #[inline(always)]
    fn end(
        &mut self,
        z: usize,
        strides: Option<Strides>,
        [_, height, depth]: Size,
        texel_bytes: usize,
    ) -> End {
        let strides = strides.unwrap_or(Strides { row: 0, slice: 0 });
        let blank = End {
            kind: CUmemorytype::CU_MEMORYTYPE_HOST,
            context: ptr::null_mut(),
            array: ptr::null_mut(),
            device: 0,
            host: ptr::null_mut(),
            origin: [0; 3],
            pitch: strides.row,
            rows: if depth > 1 && strides.row > 0 { height.max(strides.slice / strides.row) } else { height },
        };
        let skipped = z * strides.slice;
        match self {
            &mut Self::Device(OnDevice::Array { allocation, level, origin: [x, y, first] }) => {
                let Resource::Array(array) = allocation.resource(Part::Level(level)) else {
                    unreachable!("it is an array")
                };
                let (context, origin) = (allocation.context.cuda.cu_ctx(), [x * texel_bytes, y, first + z]);
                End { kind: CUmemorytype::CU_MEMORYTYPE_ARRAY, context, array, origin, ..blank }
            }
            &mut Self::Device(OnDevice::Linear { context, address, .. }) => End {
                kind: CUmemorytype::CU_MEMORYTYPE_DEVICE,
                context,
                device: address + skipped as u64,
                ..blank
            },
            Self::Host { bytes: HostBytes::Shared(bytes), .. } => {
                End { host: bytes[skipped..].as_ptr().cast_mut().cast(), ..blank }
            }
            Self::Host { bytes: HostBytes::Exclusive(bytes), .. } => {
                End { host: bytes[skipped..].as_mut_ptr().cast(), ..blank }
            }
        }
    }
}

/// Copies `size` texels on `stream`, which is in the context of a device side. The target is exclusively borrowed.
/// It is finished with host memory when it returns, also with an error.
#[inline(always)]
pub(crate) fn copy<'a>(
    stream: Stream<'_>,
    from: Place<'a>,
    to: Place<'a>,
    size: Size,
    texel_bytes: usize,
) -> Result<()> {
    let has_host_side = matches!(from, Place::Host { .. }) || matches!(to, Place::Host { .. });
    let outside = OutsideCapture::enter();
    // SAFETY: it waits before any host memory's borrow ends.
    let queued = unsafe { queue(stream, from, to, size, texel_bytes, &outside) };
    if has_host_side { queued.and(stream.wait_until_idle(&outside)) } else { queued }
}

/// Queues what [`copy`] does.
///
/// # Safety
///
/// Host memory stays in place and unused until `stream` has done what is queued, also after an error.
pub(super) unsafe fn queue<'a>(
    stream: Stream<'_>,
    mut from: Place<'a>,
    mut to: Place<'a>,
    size: Size,
    texel_bytes: usize,
    _outside: &OutsideCapture,
) -> Result<()> {
    if let Some(mut strips) = strips::of(&from, &to, size, texel_bytes) {
        return strips.try_for_each(|(from, to, size)| {
            // SAFETY: neither side is host memory.
            unsafe { queue(stream, Place::Device(from), Place::Device(to), size, texel_bytes, _outside) }
        });
    }
    if detour::misplaced(&from, size).or(detour::misplaced(&to, size)).is_some() {
        return detour::copy(stream, from, to, size, texel_bytes);
    }
    let [width, height, depth] = size;
    let (mut steps, layers_as_rows) =
        ([from.strides(), to.strides()], from.layers_as_rows().or(to.layers_as_rows()));
    // The driver counts a slice's pitch in rows, so any other pitch is copied slice by slice.
    let is_one_call = depth > 1
        && steps.iter_mut().flatten().all(|step| match layers_as_rows {
            Some(limit) if step.slice > limit => false,
            Some(_) => {
                step.row = step.slice;
                true
            }
            None => step.slice.is_multiple_of(step.row),
        });
    let (calls, slices_per_call) = if is_one_call { (1, depth) } else { (depth, 1) };
    (0..calls).try_for_each(|z| {
        let (from, to) = (from.end(z, steps[0], size, texel_bytes), to.end(z, steps[1], size, texel_bytes));
        queue_one(stream, &from, &to, [width * texel_bytes, height, slices_per_call])
    })
}

#[inline(always)]
fn queue_one(stream: Stream<'_>, from: &End, to: &End, [row_bytes, rows, slices]: Size) -> Result<()> {
    macro_rules! descriptor {
        ($name:ident { $($extra:tt)* }) => {
            $name {
                srcXInBytes: from.origin[0],
                srcY: from.origin[1],
                srcZ: from.origin[2],
                srcLOD: 0,
                srcMemoryType: from.kind,
                srcHost: from.host,
                srcDevice: from.device,
                srcArray: from.array,
                srcPitch: from.pitch,
                srcHeight: from.rows,
                dstXInBytes: to.origin[0],
                dstY: to.origin[1],
                dstZ: to.origin[2],
                dstLOD: 0,
                dstMemoryType: to.kind,
                dstHost: to.host,
                dstDevice: to.device,
                dstArray: to.array,
                dstPitch: to.pitch,
                dstHeight: to.rows,
                WidthInBytes: row_bytes,
                Height: rows,
                Depth: slices,
                $($extra)*
            }
        };
    }
    let stream = stream.enter()?;
    if from.context.is_null() || to.context.is_null() || from.context == to.context {
        let copy = descriptor!(CUDA_MEMCPY3D { reserved0: ptr::null_mut(), reserved1: ptr::null_mut() });
        // SAFETY: the box lies in both sides. Device memory is claimed, and the caller of `queue` keeps host memory.
        unsafe { call!(cuMemcpy3DAsync_v2(&copy, stream)) }
    } else {
        let copy = descriptor!(CUDA_MEMCPY3D_PEER { srcContext: from.context, dstContext: to.context });
        // SAFETY: the box lies in both sides, which are claimed and keep their contexts alive.
        unsafe { call!(cuMemcpy3DPeerAsync(&copy, stream)) }
    }
}
