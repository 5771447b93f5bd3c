//! The driver's functions that the double exports, each with its simulation.
#![allow(non_snake_case, clippy::unit_arg)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use cudarc::driver::sys::CUresourcetype::{
    CU_RESOURCE_TYPE_ARRAY as ARRAY, CU_RESOURCE_TYPE_LINEAR as LINEAR,
    CU_RESOURCE_TYPE_MIPMAPPED_ARRAY as CHAIN, CU_RESOURCE_TYPE_PITCH2D as PITCHED,
};
use cudarc::driver::sys::CUresult::{self, *};
use cudarc::driver::sys::{
    CUDA_ARRAY_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR, CUDA_MEMCPY3D, CUDA_RESOURCE_DESC,
    CUDA_RESOURCE_VIEW_DESC, CUDA_TEXTURE_DESC, CUaddress_mode, CUarray_format, CUdevice_attribute,
    CUfilter_mode, CUpointer_attribute, CUstreamCaptureMode,
};

use crate::copies::Rows;
use crate::device::{CAPTURE_MODE, CONTEXT, Device, Handle, Module, PRIMARY, Result, attribute, new_handle};
use crate::kernels::Parameters;
use crate::memory::Texture;
use crate::streams::{Event, Kind, Recorded, Task};

const MEMORY_BYTES: usize = 8 << 30;

pub(crate) type Out<'a, T> = &'a mut MaybeUninit<T>;

pub(crate) fn give<T>(out: Out<'_, T>, value: T) -> Result {
    out.write(value);
    Ok(())
}

fn text(name: *const c_char) -> String {
    // SAFETY: the driver's caller passes a C string.
    unsafe { CStr::from_ptr(name) }.to_string_lossy().into()
}

/// Exports each function. Its simulation is an expression that may use the device under the name given first.
macro_rules! export {
    ($gpu:ident; $($function:ident($($argument:ident: $type:ty),*) => $simulation:expr;)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_variables)]
        unsafe extern "C" fn $function($($argument: $type),*) -> CUresult {
            if let Some(code) = crate::run_hook(stringify!($function)) {
                return code;
            }
            if !crate::is_real() {
                return Device::call(stringify!($function), |$gpu| $simulation);
            }
            type Function = unsafe extern "C" fn($($type),*) -> CUresult;
            static REAL: OnceLock<Function> = OnceLock::new();
            let real = REAL.get_or_init(|| {
                let address = crate::real_function(&CString::new(stringify!($function)).unwrap());
                // SAFETY: the real function has this signature.
                unsafe { std::mem::transmute::<_, Function>(address) }
            });
            // SAFETY: the arguments are the caller's.
            unsafe { real($($argument),*) }
        }
    )*};
}
#[allow(unused_imports)]
pub(crate) use export;

export! { gpu;
    cuInit(flags: u32) => Ok(());
    cuDriverGetVersion(out: Out<i32>) => give(out, 13000);
    cuDeviceGetCount(out: Out<i32>) => give(out, 1);
    cuDeviceGet(out: Out<i32>, ordinal: i32) => give(out, ordinal);
    cuDeviceGetAttribute(out: Out<i32>, which: CUdevice_attribute, device: i32) => give(out, attribute(which));
    cuDeviceTotalMem_v2(out: Out<usize>, device: i32) => give(out, MEMORY_BYTES);
    cuDeviceGetTexture1DLinearMaxWidth(out: Out<usize>, format: u32, channels: u32, device: i32) => give(out, 1 << 28);
    cuDevicePrimaryCtxRetain(out: Out<Handle>, device: i32) => {
        gpu.retains += 1;
        give(out, gpu.start_context(PRIMARY))
    };
    cuDevicePrimaryCtxRelease_v2(device: i32) => {
        gpu.retains -= 1;
        done((gpu.retains == 0).then(|| gpu.end_context(PRIMARY)))
    };
    cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, is_active: Out<i32>) => {
        give(flags, 0).and(give(is_active, (gpu.retains > 0).into()))
    };
    cuCtxCreate_v4(out: Out<Handle>, parameters: usize, flags: u32, device: i32) => {
        CONTEXT.set(gpu.start_context(new_handle()));
        give(out, CONTEXT.get())
    };
    cuCtxDestroy_v2(context: Handle) => done(gpu.end_context(context));
    cuCtxGetId(context: Handle, out: Out<usize>) => give(out, gpu.contexts[&context]);
    cuCtxGetCurrent(out: Out<Handle>) => give(out, CONTEXT.get());
    cuCtxSetCurrent(context: Handle) => done(CONTEXT.set(context));
    cuCtxSynchronize() => gpu.break_captures(|_| true).and(gpu.context()).map(|context| gpu.finish_context(context));

    cuStreamCreate(out: Out<Handle>, flags: u32) => give(out, gpu.new_stream(Kind::NonBlocking)?);
    cuStreamCreateWithPriority(out: Out<Handle>, flags: u32, priority: i32) => {
        give(out, gpu.new_stream(Kind::NonBlocking)?)
    };
    cuStreamDestroy_v2(stream: Handle) => done(gpu.streams.remove(&stream));
    cuStreamQuery(stream: Handle) => gpu.stream_step(stream).and_then(|step| gpu.query(step));
    cuStreamSynchronize(stream: Handle) => gpu.stream_step(stream).map(|step| gpu.finish(vec![step]));
    cuStreamWaitEvent(stream: Handle, event: Handle, flags: u32) => gpu.wait(stream, event);
    cuEventCreate(out: Out<Handle>, flags: u32) => {
        let (handle, context) = (new_handle(), gpu.context()?);
        gpu.events.insert(handle, Event { context, recorded: Recorded::Never });
        give(out, handle)
    };
    cuEventDestroy_v2(event: Handle) => done(gpu.events.remove(&event).expect("the event was destroyed before"));
    cuEventRecord(event: Handle, stream: Handle) => gpu.record(event, stream);
    cuEventQuery(event: Handle) => gpu.event_step(event).and_then(|step| gpu.query(step));
    cuEventSynchronize(event: Handle) => gpu.event_step(event).map(|step| gpu.finish(vec![step]));

    cuThreadExchangeStreamCaptureMode(mode: &mut CUstreamCaptureMode) => {
        *mode = CAPTURE_MODE.replace(*mode);
        Ok(())
    };
    cuStreamBeginCapture_v2(stream: Handle, mode: CUstreamCaptureMode) => gpu.begin_capture(stream, mode);
    cuStreamEndCapture(stream: Handle, out: Out<Handle>) => give(out, gpu.end_capture(stream)?);
    cuStreamIsCapturing(stream: Handle, out: Out<u32>) => {
        let stream = gpu.stream(stream)?;
        gpu.implicit_capture(stream).map_or(Ok(()), |_| Err(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT))?;
        give(out, gpu.streams[&stream].capture.is_some().into())
    };
    cuGraphInstantiateWithFlags(out: Out<Handle>, graph: Handle, flags: u64) => give(out, graph);
    cuGraphLaunch(graph: Handle, stream: Handle) => {
        let mut actions = gpu.graphs[&graph].clone().into_iter();
        actions.try_for_each(|action| gpu.submit(stream, Task::Run(action), None).map(drop))
    };
    cuGraphExecDestroy(graph: Handle) => Ok(());
    cuGraphDestroy(graph: Handle) => done(gpu.graphs.remove(&graph));

    cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) => give(free, *total.write(MEMORY_BYTES) - gpu.memory.used());
    cuMemAlloc_v2(out: Out<usize>, bytes: usize) => give(out, allocating(gpu)?.memory.allocate(bytes)?);
    cuMemAllocPitch_v2(out: Out<usize>, pitch: Out<usize>, width: usize, height: usize, access: u32) => {
        let pitch = *pitch.write(width.next_multiple_of(512));
        give(out, allocating(gpu)?.memory.allocate(pitch * height)?)
    };
    cuMemFree_v2(address: usize) => done(allocating(gpu)?.memory.free(address));
    cuMemAllocAsync(out: Out<usize>, bytes: usize, stream: Handle) => give(out, gpu.memory.allocate(bytes)?);
    cuMemFreeAsync(address: usize, stream: Handle) => gpu.queue(stream, move |memory| memory.free(address));
    cuMemHostAlloc(out: Out<usize>, bytes: usize, flags: u32) => give(out, allocating(gpu)?.memory.pin(bytes)?);
    cuMemFreeHost(address: usize) => done(allocating(gpu)?.memory.free(address));
    cuMemAllocManaged(out: Out<usize>, bytes: usize, flags: u32) => give(out, allocating(gpu)?.memory.unify(bytes)?);
    cuStreamAttachMemAsync(stream: Handle, address: usize, bytes: usize, flags: u32) => Ok(());
    cuPointerGetAttributes(count: u32, which: *const CUpointer_attribute, out: *const *mut c_void, address: usize) => {
        done((0..count as usize).for_each(|index| {
            // SAFETY: the list has that many entries.
            let which = unsafe { *which.wrapping_add(index) };
            // SAFETY: as above.
            let out = unsafe { *out.wrapping_add(index) };
            let bytes = gpu.memory.attribute(which, address);
            // SAFETY: there is room for the attribute's type.
            unsafe { out.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
        }))
    };
    cuArray3DCreate_v2(out: Out<Handle>, descriptor: &CUDA_ARRAY3D_DESCRIPTOR) => {
        give(out, allocating(gpu)?.memory.new_array(*descriptor, 0)?)
    };
    cuArray3DGetDescriptor_v2(out: Out<CUDA_ARRAY3D_DESCRIPTOR>, array: Handle) => {
        give(out, gpu.memory.array(array).descriptor)
    };
    cuArrayDestroy(array: Handle) => done(allocating(gpu)?.memory.destroy_array(array));
    cuMipmappedArrayCreate(out: Out<Handle>, descriptor: &CUDA_ARRAY3D_DESCRIPTOR, levels: u32) => {
        give(out, allocating(gpu)?.memory.new_chain(*descriptor, levels as usize)?)
    };
    cuMipmappedArrayGetLevel(out: Out<Handle>, chain: Handle, level: u32) => {
        give(out, *gpu.memory.chains[&chain].get(level as usize).ok_or(CUDA_ERROR_INVALID_VALUE)?)
    };
    cuMipmappedArrayDestroy(chain: Handle) => {
        let levels = allocating(gpu)?.memory.chains.remove(&chain).expect("the chain was destroyed before");
        done(levels.into_iter().for_each(|level| gpu.memory.destroy_array(level)))
    };

    cuMemsetD8Async(address: usize, value: u8, bytes: usize, stream: Handle) => {
        gpu.queue(stream, move |memory| memory.bytes(address, bytes).fill(value))
    };
    cuMemcpyHtoDAsync_v2(to: usize, from: usize, bytes: usize, stream: Handle) => copy(gpu, to, from, bytes, stream);
    cuMemcpyDtoHAsync_v2(to: usize, from: usize, bytes: usize, stream: Handle) => copy(gpu, to, from, bytes, stream);
    cuMemcpyDtoDAsync_v2(to: usize, from: usize, bytes: usize, stream: Handle) => copy(gpu, to, from, bytes, stream);
    cuMemcpy3DAsync_v2(copy: &CUDA_MEMCPY3D, stream: Handle) => gpu.copy_3d(copy, stream);
    // Its descriptor has the contexts where the other has reserved fields.
    cuMemcpy3DPeerAsync(copy: &CUDA_MEMCPY3D, stream: Handle) => gpu.copy_3d(copy, stream);

    cuTexObjectCreate(
        out: Out<Handle>,
        resource: &CUDA_RESOURCE_DESC,
        sampler: &CUDA_TEXTURE_DESC,
        view: Option<&CUDA_RESOURCE_VIEW_DESC>
    ) => {
        let texture = Texture { resource: *resource, sampler: *sampler };
        if view.is_some_and(|view| !gpu.memory.array(texture.first()).can_be_viewed(view.lastMipmapLevel as usize)) {
            return Err(CUDA_ERROR_INVALID_VALUE);
        }
        give(out, allocating(gpu)?.memory.new_object(texture))
    };
    cuSurfObjectCreate(out: Out<Handle>, resource: &CUDA_RESOURCE_DESC) => {
        give(out, allocating(gpu)?.memory.new_object(Texture::surface(*resource)))
    };
    cuTexObjectDestroy(object: Handle) => done(allocating(gpu)?.memory.textures.remove(&object));
    cuSurfObjectDestroy(object: Handle) => done(allocating(gpu)?.memory.textures.remove(&object));
    cuTexObjectGetResourceDesc(out: Out<CUDA_RESOURCE_DESC>, object: Handle) => {
        give(out, gpu.memory.object(object)?.resource)
    };
    cuSurfObjectGetResourceDesc(out: Out<CUDA_RESOURCE_DESC>, object: Handle) => {
        give(out, gpu.memory.object(object)?.resource)
    };
    cuTexObjectGetTextureDesc(out: Out<CUDA_TEXTURE_DESC>, object: Handle) => {
        give(out, gpu.memory.object(object)?.sampler)
    };

    cuModuleLoadData(out: Out<Handle>, ptx: *const c_char) => {
        let module = Module { context: gpu.context()?, ptx: text(ptx), variables: Default::default() };
        done(gpu.modules.insert(*out.write(new_handle()), module))
    };
    cuModuleUnload(module: Handle) => done(allocating(gpu)?.unload(module));
    cuModuleGetFunction(out: Out<Handle>, module: Handle, name: *const c_char) => {
        give(out, gpu.symbol(module, ".entry", &text(name))?)
    };
    cuModuleGetTexRef(out: Out<Handle>, module: Handle, name: *const c_char) => {
        gpu.symbol(module, ".texref", &text(name)).and_then(|symbol| give(out, gpu.add_reference(symbol)))
    };
    cuModuleGetSurfRef(out: Out<Handle>, module: Handle, name: *const c_char) => {
        gpu.symbol(module, ".surfref", &text(name)).and_then(|symbol| give(out, gpu.add_reference(symbol)))
    };
    cuModuleGetGlobal_v2(address: Out<usize>, bytes: Out<usize>, module: Handle, name: *const c_char) => {
        gpu.variable(module, &text(name)).and_then(|found| give(address, found.0).and(give(bytes, found.1)))
    };
    cuFuncGetModule(out: Out<Handle>, function: Handle) => give(out, gpu.origin(function).0);
    cuFuncGetAttribute(out: Out<i32>, attribute: u32, function: Handle) => give(out, 1024);
    cuLaunchKernel(
        function: Handle,
        grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32, shared_bytes: u32,
        stream: Handle,
        parameters: Parameters,
        extra: usize
    ) => gpu.launch(function, stream, parameters);

    cuTexRefCreate(out: Out<Handle>) => give(out, gpu.add_reference(new_handle()));
    cuTexRefDestroy(reference: Handle) => done(gpu.references.remove(&reference).expect("it was destroyed before"));
    cuSurfRefSetArray(reference: Handle, array: Handle, flags: u32) => gpu.bind(reference, ARRAY, array);
    cuTexRefSetArray(reference: Handle, array: Handle, flags: u32) => gpu.bind(reference, ARRAY, array);
    cuTexRefSetMipmappedArray(reference: Handle, chain: Handle, flags: u32) => gpu.bind(reference, CHAIN, chain);
    cuTexRefSetAddress_v2(offset: Out<usize>, reference: Handle, address: usize, bytes: usize) => {
        give(offset, 0).and(gpu.bind(reference, LINEAR, address))
    };
    cuTexRefSetAddress2D_v3(reference: Handle, rows: &CUDA_ARRAY_DESCRIPTOR, address: usize, pitch: usize) => {
        gpu.reference(reference).format = (rows.Format, rows.NumChannels);
        gpu.bind(reference, PITCHED, address)
    };
    cuSurfRefGetArray(out: Out<Handle>, reference: Handle) => give(out, gpu.reference(reference).bound(&[ARRAY])?);
    cuTexRefGetArray(out: Out<Handle>, reference: Handle) => give(out, gpu.reference(reference).bound(&[ARRAY])?);
    cuTexRefGetMipmappedArray(out: Out<Handle>, reference: Handle) => {
        give(out, gpu.reference(reference).bound(&[CHAIN])?)
    };
    cuTexRefGetAddress_v2(out: Out<usize>, reference: Handle) => {
        give(out, gpu.reference(reference).bound(&[LINEAR, PITCHED])?)
    };
    cuTexRefSetFormat(reference: Handle, scalar: CUarray_format, channels: u32) => {
        done(gpu.reference(reference).format = (scalar, channels))
    };
    cuTexRefGetFormat(scalar: Out<CUarray_format>, channels: Out<u32>, reference: Handle) => {
        let format = gpu.reference(reference).format;
        give(scalar, format.0).and(give(channels, format.1))
    };
    cuTexRefSetAddressMode(reference: Handle, axis: i32, mode: CUaddress_mode) => {
        done(gpu.reference(reference).sampler.addressMode[axis as usize] = mode)
    };
    cuTexRefGetAddressMode(out: Out<CUaddress_mode>, reference: Handle, axis: i32) => {
        give(out, gpu.reference(reference).sampler.addressMode[..2][axis as usize])
    };
    cuTexRefSetBorderColor(reference: Handle, color: &[f32; 4]) => {
        done(gpu.reference(reference).sampler.borderColor = *color)
    };
    cuTexRefGetBorderColor(out: Out<[f32; 4]>, reference: Handle) => {
        give(out, gpu.reference(reference).sampler.borderColor)
    };
    cuTexRefSetMipmapLevelClamp(reference: Handle, min: f32, max: f32) => {
        let sampler = &mut gpu.reference(reference).sampler;
        done((sampler.minMipmapLevelClamp, sampler.maxMipmapLevelClamp) = (min, max))
    };
    cuTexRefGetMipmapLevelClamp(min: Out<f32>, max: Out<f32>, reference: Handle) => {
        let sampler = gpu.reference(reference).sampler;
        give(min, sampler.minMipmapLevelClamp).and(give(max, sampler.maxMipmapLevelClamp))
    };
}

/// Exports the setter and the getter of each field of a reference's sampler.
macro_rules! export_fields {
    ($($setter:ident, $getter:ident => $field:ident: $type:ty;)*) => {
        export! { gpu; $(
            $setter(reference: Handle, value: $type) => done(gpu.reference(reference).sampler.$field = value);
            $getter(out: Out<$type>, reference: Handle) => give(out, gpu.reference(reference).sampler.$field);
        )*}
    };
}

export_fields! {
    cuTexRefSetFlags, cuTexRefGetFlags => flags: u32;
    cuTexRefSetFilterMode, cuTexRefGetFilterMode => filterMode: CUfilter_mode;
    cuTexRefSetMaxAnisotropy, cuTexRefGetMaxAnisotropy => maxAnisotropy: u32;
    cuTexRefSetMipmapFilterMode, cuTexRefGetMipmapFilterMode => mipmapFilterMode: CUfilter_mode;
    cuTexRefSetMipmapLevelBias, cuTexRefGetMipmapLevelBias => mipmapLevelBias: f32;
}

pub(crate) fn done<T>(_: T) -> Result {
    Ok(())
}

/// The device, for a call that makes or frees something in the current context.
pub(crate) fn allocating(gpu: &mut Device) -> Result<&mut Device> {
    gpu.context()?;
    gpu.forbid_in_captures().map(|()| gpu)
}

fn copy(gpu: &mut Device, to: usize, from: usize, bytes: usize, stream: Handle) -> Result {
    gpu.copy(stream, Rows::flat(from), Rows::flat(to), [bytes, 1, 1])
}
