//! The driver's copy of a box of bytes.

use std::ffi::c_void;
use std::ptr;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::{CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER, CUarray, CUcontext, CUdeviceptr, CUmemorytype};
use texref_types::Size;

use super::call::call;
use super::capture::OutsideCapture;
use super::stream;
use crate::error::Result;
use crate::plan::linear::Strides;

/// Where a box starts on one side of a copy.
#[derive(Clone, Copy)]
pub(crate) enum RawStart {
    /// `origin` is in bytes, rows and slices.
    Array {
        context: CUcontext,
        array: CUarray,
        origin: Size,
    },
    Device {
        context: CUcontext,
        address: CUdeviceptr,
        strides: Strides,
    },
    Host {
        pointer: *mut u8,
        strides: Strides,
    },
}

/// One side of the driver's descriptors.
struct Fields {
    kind: CUmemorytype,
    context: CUcontext,
    array: CUarray,
    device: CUdeviceptr,
    host: *mut c_void,
    origin: Size,
    pitch: usize,
    rows: usize,
}

impl RawStart {
    /// Those of linear memory.
    #[inline(always)]
    pub fn strides(&mut self) -> Option<&mut Strides> {
        match self {
            Self::Array { .. } => None,
            Self::Device { strides, .. } | Self::Host { strides, .. } => Some(strides),
        }
    }

    /// The start that many slices further on.
    #[inline(always)]
    pub fn after_slices(mut self, count: usize) -> Self {
        match &mut self {
            Self::Array { origin: [.., z], .. } => *z += count,
            Self::Device { address, strides, .. } => *address += (count * strides.slice) as u64,
            Self::Host { pointer, strides } => *pointer = pointer.wrapping_add(count * strides.slice),
        }
        self
    }

    #[inline(always)]
    fn fields(mut self, [_, height, depth]: Size) -> Fields {
        let (pitch, rows) = match self.strides() {
            Some(&mut Strides { row, slice }) => (row, if depth > 1 { slice / row } else { height }),
            None => (0, height),
        };
        let blank = Fields {
            kind: CUmemorytype::CU_MEMORYTYPE_HOST,
            context: ptr::null_mut(),
            array: ptr::null_mut(),
            device: 0,
            host: ptr::null_mut(),
            origin: [0; 3],
            pitch,
            rows,
        };
        match self {
            Self::Array { context, array, origin } => {
                Fields { kind: CUmemorytype::CU_MEMORYTYPE_ARRAY, context, array, origin, ..blank }
            }
            Self::Device { context, address, .. } => {
                Fields { kind: CUmemorytype::CU_MEMORYTYPE_DEVICE, context, device: address, ..blank }
            }
            Self::Host { pointer, .. } => Fields { host: pointer.cast(), ..blank },
        }
    }
}

/// Queues one call for a box of `size` bytes, rows and slices. For several slices, each slice pitch is whole rows.
///
/// # Safety
///
/// The box lies inside both sides, which stay alive until the stream has done it. Nothing uses host memory meanwhile.
#[inline(always)]
pub(crate) unsafe fn queue(
    stream: &CudaStream,
    from: RawStart,
    to: RawStart,
    size: Size,
    _: &OutsideCapture,
) -> Result<()> {
    let (from, to, [row_bytes, rows, slices]) = (from.fields(size), to.fields(size), size);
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
    let stream = stream::enter(stream)?;
    if from.context.is_null() || to.context.is_null() || from.context == to.context {
        let copy = descriptor!(CUDA_MEMCPY3D { reserved0: ptr::null_mut(), reserved1: ptr::null_mut() });
        // SAFETY: the caller vouches for both sides.
        unsafe { call!(cuMemcpy3DAsync_v2(&copy, stream)) }
    } else {
        let copy = descriptor!(CUDA_MEMCPY3D_PEER { srcContext: from.context, dstContext: to.context });
        // SAFETY: as above.
        unsafe { call!(cuMemcpy3DPeerAsync(&copy, stream)) }
    }
}
