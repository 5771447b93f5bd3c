//! The baselines: driver calls as people write them by hand, with no checks and no tracking.

use std::{mem, ptr};

use texref::cudarc::driver::sys::{self, CUarray, CUdeviceptr, CUmemorytype};
use texref::cudarc::driver::{CudaEvent, CudaFunction, CudaSlice, CudaStream, DevicePtr, DriverError};

pub type Result<T = ()> = std::result::Result<T, DriverError>;

/// One side of a copy. Linear memory is packed, unless it is `Pitched`.
#[derive(Clone, Copy)]
pub enum Memory {
    Array(CUarray),
    Device(CUdeviceptr),
    /// With its pitch.
    Pitched(CUdeviceptr, usize),
    Host(*mut u8),
}

impl Memory {
    pub fn host<T>(texels: &mut [T]) -> Self {
        Self::Host(texels.as_mut_ptr().cast())
    }

    fn fields(self) -> (CUmemorytype, CUarray, CUdeviceptr, *mut u8) {
        match self {
            Self::Array(array) => (CUmemorytype::CU_MEMORYTYPE_ARRAY, array, 0, ptr::null_mut()),
            Self::Device(address) | Self::Pitched(address, _) => {
                (CUmemorytype::CU_MEMORYTYPE_DEVICE, ptr::null_mut(), address, ptr::null_mut())
            }
            Self::Host(start) => (CUmemorytype::CU_MEMORYTYPE_HOST, ptr::null_mut(), 0, start),
        }
    }
}

/// Queues `cuMemcpy3DAsync` over an extent of texels `T`.
///
/// # Safety
///
/// Both sides hold that extent, and are otherwise unused until the stream is idle.
pub unsafe fn copy<T>(stream: &CudaStream, from: Memory, to: Memory, extent: &[usize]) -> Result {
    let axis = |index| extent.get(index).copied().unwrap_or(1);
    let (row_bytes, rows) = (extent[0] * size_of::<T>(), axis(1));
    let [from_pitch, to_pitch] =
        [from, to].map(|side| if let Memory::Pitched(_, pitch) = side { pitch } else { row_bytes });
    let (from, to) = (from.fields(), to.fields());
    let copy = sys::CUDA_MEMCPY3D {
        srcXInBytes: 0,
        srcY: 0,
        srcZ: 0,
        srcLOD: 0,
        srcMemoryType: from.0,
        srcArray: from.1,
        srcDevice: from.2,
        srcHost: from.3.cast(),
        reserved0: ptr::null_mut(),
        srcPitch: from_pitch,
        srcHeight: rows,
        dstXInBytes: 0,
        dstY: 0,
        dstZ: 0,
        dstLOD: 0,
        dstMemoryType: to.0,
        dstArray: to.1,
        dstDevice: to.2,
        dstHost: to.3.cast(),
        reserved1: ptr::null_mut(),
        dstPitch: to_pitch,
        dstHeight: rows,
        WidthInBytes: row_bytes,
        Height: rows,
        Depth: axis(2),
    };
    // SAFETY: the caller vouches for both sides.
    unsafe { sys::cuMemcpy3DAsync_v2(&copy, stream.cu_stream()) }.result()
}

/// An array that is destroyed on drop.
pub struct Array(pub CUarray);

impl Array {
    /// An image of `f32`, in the current context.
    pub fn new([width, height]: [usize; 2]) -> Result<Self> {
        let format = sys::CUarray_format::CU_AD_FORMAT_FLOAT;
        let descriptor =
            sys::CUDA_ARRAY_DESCRIPTOR { Width: width, Height: height, Format: format, NumChannels: 1 };
        let mut array = ptr::null_mut();
        // SAFETY: both pointers are valid.
        unsafe { sys::cuArrayCreate_v2(&mut array, &descriptor) }.result().map(|()| Self(array))
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and each sample ends with the stream idle.
        unsafe { sys::cuArrayDestroy(self.0) };
    }
}

/// A 2D mip chain of four channels that is destroyed on drop.
#[cfg(feature = "files")]
pub struct Chain(sys::CUmipmappedArray);

#[cfg(feature = "files")]
impl Chain {
    pub fn new(format: sys::CUarray_format, [width, height]: [usize; 2], levels: usize) -> Result<Self> {
        let (mut chain, descriptor) = (
            ptr::null_mut(),
            sys::CUDA_ARRAY3D_DESCRIPTOR {
                Width: width,
                Height: height,
                Depth: 0,
                Format: format,
                NumChannels: 4,
                Flags: 0,
            },
        );
        // SAFETY: both pointers are valid.
        unsafe { sys::cuMipmappedArrayCreate(&mut chain, &descriptor, levels as u32) }
            .result()
            .map(|()| Self(chain))
    }

    pub fn level(&self, level: usize) -> Result<CUarray> {
        let mut array = ptr::null_mut();
        // SAFETY: the chain is alive, and the out-pointer is valid.
        unsafe { sys::cuMipmappedArrayGetLevel(&mut array, self.0, level as u32) }.result().map(|()| array)
    }
}

#[cfg(feature = "files")]
impl Drop for Chain {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and each sample ends with the stream idle.
        unsafe { sys::cuMipmappedArrayDestroy(self.0) };
    }
}

/// A driver object that is destroyed on drop.
pub enum Object {
    Texture(u64),
    Surface(u64),
}

impl Object {
    /// A texture that clamps, blends and reads floats.
    ///
    /// # Safety
    ///
    /// The array outlives the object.
    pub unsafe fn texture(array: CUarray) -> Result<Self> {
        // SAFETY: the caller vouches for the array.
        unsafe { Self::over(&resource(array), |_| ()) }
    }

    /// Such a texture over packed rows of `f32`.
    ///
    /// # Safety
    ///
    /// The memory has that extent, and outlives the object.
    pub unsafe fn pitched(address: CUdeviceptr, extent: [usize; 2]) -> Result<Self> {
        // SAFETY: the caller promises the same.
        unsafe { Self::rows(address, (sys::CUarray_format::CU_AD_FORMAT_FLOAT, 1), extent, 4 * extent[0]) }
    }

    /// Such a texture over rows of any format and channel count, that many bytes apart.
    ///
    /// # Safety
    ///
    /// As for [`pitched`](Self::pitched).
    pub unsafe fn rows(
        address: CUdeviceptr,
        (format, channels): (sys::CUarray_format, u32),
        [width, height]: [usize; 2],
        pitch: usize,
    ) -> Result<Self> {
        let mut rows = resource(ptr::null_mut());
        rows.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_PITCH2D;
        rows.res.pitch2D.devPtr = address;
        rows.res.pitch2D.format = format;
        rows.res.pitch2D.numChannels = channels;
        rows.res.pitch2D.width = width;
        rows.res.pitch2D.height = height;
        rows.res.pitch2D.pitchInBytes = pitch;
        // SAFETY: the caller vouches for the memory.
        unsafe { Self::over(&rows, |_| ()) }
    }

    /// A texture that wraps normalized coordinates, and blends levels too.
    ///
    /// # Safety
    ///
    /// The chain outlives the object.
    pub unsafe fn mipmapped(chain: sys::CUmipmappedArray, is_srgb: bool) -> Result<Self> {
        let mut levels = resource(ptr::null_mut());
        levels.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        levels.res.mipmap.hMipmappedArray = chain;
        let trilinear = |sampler: &mut sys::CUDA_TEXTURE_DESC| {
            sampler.addressMode = [sys::CUaddress_mode::CU_TR_ADDRESS_MODE_WRAP; 3];
            (sampler.mipmapFilterMode, sampler.maxMipmapLevelClamp) = (sampler.filterMode, 16.0);
            sampler.flags = sys::CU_TRSF_NORMALIZED_COORDINATES | sys::CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
            sampler.flags |= if is_srgb { sys::CU_TRSF_SRGB } else { 0 };
        };
        // SAFETY: the caller vouches for the chain.
        unsafe { Self::over(&levels, trilinear) }
    }

    /// # Safety
    ///
    /// The resource outlives the object.
    unsafe fn over(
        resource: &sys::CUDA_RESOURCE_DESC,
        change: impl FnOnce(&mut sys::CUDA_TEXTURE_DESC),
    ) -> Result<Self> {
        // SAFETY: every field is a number, or an enum with a variant 0.
        let (mut handle, mut sampler) = (0, unsafe { mem::zeroed::<sys::CUDA_TEXTURE_DESC>() });
        sampler.addressMode = [sys::CUaddress_mode::CU_TR_ADDRESS_MODE_CLAMP; 3];
        sampler.filterMode = sys::CUfilter_mode::CU_TR_FILTER_MODE_LINEAR;
        change(&mut sampler);
        // SAFETY: the array is alive, and the resource view is optional.
        let made = unsafe { sys::cuTexObjectCreate(&mut handle, resource, &sampler, ptr::null()) };
        made.result().map(|()| Self::Texture(handle))
    }

    /// # Safety
    ///
    /// As for [`texture`](Self::texture).
    pub unsafe fn surface(array: CUarray) -> Result<Self> {
        let mut handle = 0;
        // SAFETY: the array is alive.
        unsafe { sys::cuSurfObjectCreate(&mut handle, &resource(array)) }
            .result()
            .map(|()| Self::Surface(handle))
    }

    pub fn handle(&self) -> u64 {
        let (Self::Texture(handle) | Self::Surface(handle)) = *self;
        handle
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        match *self {
            // SAFETY: this is the only owner, and each sample ends with the stream idle.
            Self::Texture(handle) => unsafe { sys::cuTexObjectDestroy(handle) },
            // SAFETY: as above.
            Self::Surface(handle) => unsafe { sys::cuSurfObjectDestroy(handle) },
        };
    }
}

fn resource(array: CUarray) -> sys::CUDA_RESOURCE_DESC {
    // SAFETY: it is a union, a number and an enum whose variant 0 means an array.
    let mut resource: sys::CUDA_RESOURCE_DESC = unsafe { mem::zeroed() };
    resource.res.array.hArray = array;
    resource
}

/// Loads a kernel of by_hand.cu, in a module of its own.
pub fn kernel(stream: &CudaStream, name: &str) -> Result<CudaFunction> {
    stream.context().load_module(include_str!("by_hand.ptx").into())?.load_function(name)
}

/// Queues `cuLaunchKernel`, with 16×16 threads in each block of a 2D grid.
///
/// # Safety
///
/// The arguments are the kernel's, each in the low bytes of its number.
pub unsafe fn launch<const N: usize>(
    stream: &CudaStream,
    kernel: &CudaFunction,
    (x, y): (u32, u32),
    mut arguments: [u64; N],
) -> Result {
    let mut pointers = arguments.each_mut().map(|argument| ptr::from_mut(argument).cast());
    let (kernel, stream, pointers) = (kernel.cu_function(), stream.cu_stream(), pointers.as_mut_ptr());
    // SAFETY: the caller vouches for the arguments.
    unsafe { sys::cuLaunchKernel(kernel, x, y, 1, 16, 16, 1, 0, stream, pointers, ptr::null_mut()) }.result()
}

pub fn synchronize(stream: &CudaStream) -> Result {
    // SAFETY: the stream is alive.
    unsafe { sys::cuStreamSynchronize(stream.cu_stream()) }.result()
}

pub fn wait(event: &CudaEvent) -> Result {
    // SAFETY: the event is alive.
    unsafe { sys::cuEventSynchronize(event.cu_event()) }.result()
}

pub fn address<T>(slice: &CudaSlice<T>) -> CUdeviceptr {
    slice.device_ptr(slice.stream()).0
}
