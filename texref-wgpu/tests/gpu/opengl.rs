//! Textures of OpenGL 4.5, in a context of EGL that has no window.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;
use texref::ArrayShape;
use texref::cudarc::driver::sys::{CUgraphicsResource, CUresult};
use texref::graphics::{ChannelOrder, GraphicsImage, SharingError};
use texref::launch::covering;
use texref::prelude::*;
use texref::rules::UsageFor;
use texref_wgpu::Result;

use crate::kernels::painted;
use crate::refusals::assert_says;
use crate::{Gpu, random_bytes, validated};

const EGL_PLATFORM_DEVICE: u32 = 0x313f;
const EGL_CUDA_DEVICE: i32 = 0x323a;
const EGL_OPENGL_API: u32 = 0x30a2;
const TEXTURE_2D: u32 = 0x0de1;
const TEXTURE_3D: u32 = 0x806f;
const TEXTURE_2D_ARRAY: u32 = 0x8c1a;
const TEXTURE_CUBE_MAP: u32 = 0x8513;
const RENDERBUFFER: u32 = 0x8d41;
const COLOR_ATTACHMENT0: u32 = 0x8ce0;
const COLOR: u32 = 0x1800;
const RGBA8: u32 = 0x8058;
const RGBA: u32 = 0x1908;
const UNSIGNED_BYTE: u32 = 0x1401;
const REGISTER_SURFACE_LDST: u32 = 4;

type Pointer = *mut c_void;

struct OpenGl {
    egl: Library,
    cuda: Library,
    display: Pointer,
    context: Pointer,
}

/// Calls a function of EGL or OpenGL, whose signature is that of the arguments' types and the result's.
macro_rules! call {
    ($gl:expr, $function:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let address = $gl.address_of(stringify!($function));
        // SAFETY: each use spells the function's signature.
        let function: unsafe extern "C" fn($($type),*) $(-> $result)? = unsafe { std::mem::transmute(address) };
        // SAFETY: each pointer that is passed has room for what the function reads or writes.
        unsafe { function($($argument),*) }
    }};
}

impl OpenGl {
    /// Makes a context on CUDA's first GPU current.
    fn open() -> Self {
        // SAFETY: these are the system's libraries.
        let [egl, cuda] = ["libEGL.so.1", "libcuda.so.1"].map(|name| unsafe { Library::new(name) }.unwrap());
        let mut gl = Self { egl, cuda, display: null_mut(), context: null_mut() };
        let (mut devices, mut count) = ([null_mut(); 32], 0);
        call!(gl, eglQueryDevicesEXT(32 => i32, &mut devices => &mut [Pointer; 32], &mut count => &mut i32) -> u32);
        let device = devices.into_iter().take(count as usize).find(|&device| {
            let mut ordinal = -1;
            call!(gl, eglQueryDeviceAttribEXT(device => Pointer, EGL_CUDA_DEVICE => i32, &mut ordinal => &mut isize) -> u32);
            ordinal == 0
        });
        let device = device.expect("EGL has no device of CUDA's");
        let display = call!(gl, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE => u32, device => Pointer, null() => *const i32) -> Pointer);
        assert_eq!(
            call!(gl, eglInitialize(display => Pointer, null_mut() => Pointer, null_mut() => Pointer) -> u32),
            1
        );
        assert_eq!(call!(gl, eglBindAPI(EGL_OPENGL_API => u32) -> u32), 1);
        let none = null_mut();
        gl.context = call!(gl, eglCreateContext(display => Pointer, none => Pointer, none => Pointer, none => Pointer) -> Pointer);
        assert!(!gl.context.is_null());
        gl.display = display;
        gl.make_current(gl.context);
        gl
    }

    fn address_of(&self, name: &str) -> Pointer {
        // SAFETY: that is its signature.
        let look_up =
            unsafe { self.egl.get::<unsafe extern "C" fn(*const c_char) -> Pointer>(b"eglGetProcAddress") };
        // SAFETY: the name ends in a NUL.
        let address = unsafe { look_up.unwrap()(CString::new(name).unwrap().as_ptr()) };
        assert!(!address.is_null(), "{name}");
        address
    }

    fn make_current(&self, context: Pointer) {
        let none = null_mut();
        assert_eq!(
            call!(self, eglMakeCurrent(self.display => Pointer, none => Pointer, none => Pointer, context => Pointer) -> u32),
            1
        );
    }

    fn assert_no_error(&self) {
        assert_eq!(call!(self, glGetError() -> u32), 0);
    }

    fn texture(&self, target: u32, levels: i32, size @ [x, y, z]: [i32; 3]) -> Texture {
        let mut name = 0;
        call!(self, glCreateTextures(target => u32, 1 => i32, &mut name => &mut u32));
        if matches!(target, TEXTURE_2D | TEXTURE_CUBE_MAP) {
            call!(self, glTextureStorage2D(name => u32, levels => i32, RGBA8 => u32, x => i32, y => i32));
        } else {
            call!(self, glTextureStorage3D(name => u32, levels => i32, RGBA8 => u32, x => i32, y => i32, z => i32));
        }
        self.assert_no_error();
        Texture { name, target, size }
    }

    /// Fills a level with random bytes, and returns them.
    fn scribble(&self, texture: &Texture, level: i32) -> Vec<u8> {
        let (Texture { name, target, .. }, [x, y, z]) = (*texture, texture.level_size(level));
        let bytes = random_bytes((4 * x * y * z) as usize);
        let (from, format, kind) = (bytes.as_ptr(), RGBA, UNSIGNED_BYTE);
        if target == TEXTURE_2D {
            call!(self, glTextureSubImage2D(
                name => u32, level => i32, 0 => i32, 0 => i32, x => i32, y => i32, format => u32, kind => u32, from => *const u8
            ));
        } else {
            call!(self, glTextureSubImage3D(
                name => u32, level => i32, 0 => i32, 0 => i32, 0 => i32, x => i32, y => i32, z => i32,
                format => u32, kind => u32, from => *const u8
            ));
        }
        self.assert_no_error();
        bytes
    }

    fn read(&self, texture: &Texture, level: i32) -> Vec<u8> {
        let length = 4 * texture.level_size(level).iter().product::<i32>();
        let mut bytes = vec![0; length as usize];
        call!(self, glGetTextureImage(
            texture.name => u32, level => i32, RGBA => u32, UNSIGNED_BYTE => u32, length => i32, bytes.as_mut_ptr() => *mut u8
        ));
        self.assert_no_error();
        bytes
    }

    fn register(
        &self,
        gpu: &Gpu,
        &Texture { name, target, .. }: &Texture,
        flags: u32,
    ) -> Result<CUgraphicsResource> {
        type Register = unsafe extern "C" fn(&mut CUgraphicsResource, u32, u32, u32) -> CUresult;
        gpu.ctx.bind_to_thread()?;
        // SAFETY: that is its signature.
        let (register, mut resource) =
            (unsafe { self.cuda.get::<Register>(b"cuGraphicsGLRegisterImage") }, null_mut());
        // SAFETY: both contexts are current.
        unsafe { register.unwrap()(&mut resource, name, target, flags) }.result()?;
        Ok(resource)
    }
}

#[derive(Clone, Copy)]
struct Texture {
    name: u32,
    target: u32,
    size: [i32; 3],
}

impl Texture {
    fn level_size(&self, level: i32) -> [i32; 3] {
        let [x, y, z] = self.size.map(|length| (length >> level).max(1));
        [x, y, if self.target == TEXTURE_3D { z } else { self.size[2] }]
    }
}

fn take<S: ArrayShape, U: UsageFor<S>>(
    gpu: &Gpu,
    resource: CUgraphicsResource,
    levels: usize,
) -> texref::Result<GraphicsImage<[u8; 4], S, U>> {
    // SAFETY: it is registered, and each test uses the texture only between CUDA's turns.
    unsafe { GraphicsImage::from_raw(&gpu.stream, resource, levels, ChannelOrder::RedFirst) }
}

#[test]
#[ignore = "needs a GPU"]
fn kernels_read_and_write_a_texture_frame_after_frame() -> Result<()> {
    validated(|gpu| {
        let (gl, extent, late) = (OpenGl::open(), [333, 211], &gpu.ctx.new_stream()?);
        let (texture, stream) = (gl.texture(TEXTURE_2D, 1, [333, 211, 1]), &gpu.stream);
        let mut image = take::<D2, LoadStore>(gpu, gl.register(gpu, &texture, REGISTER_SURFACE_LDST)?, 1)?;
        let mut read = CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, extent)?;
        for frame in 0..20 {
            let (drawn, mut acquired) = (gl.scribble(&texture, 0), image.acquire(stream)?);
            // SAFETY: each thread writes its own texel.
            unsafe {
                gpu.kernels.read_level(stream, covering(extent), acquired.mip_chain(), 0.0, &mut read)
            }?;
            gpu.hold(late, 5)?;
            // SAFETY: as above.
            unsafe { gpu.kernels.paint(late, covering(extent), &mut acquired, frame.into()) }?;
            drop(acquired);
            assert!(gl.read(&texture, 0) == painted(extent, frame), "frame {frame}");
            assert!(read.to_vec(stream)?.as_flattened() == drawn, "frame {frame}");
        }
        std::mem::forget(image.acquire(stream)?);
        drop(image);
        assert!(gl.scribble(&texture, 0) == gl.read(&texture, 0));
        Ok(())
    })
}

fn passes_both_ways<S: ArrayShape, U: UsageFor<S>>(target: u32, size: [i32; 3]) -> Result<()> {
    validated(|gpu| {
        let (gl, stream) = (OpenGl::open(), &gpu.stream);
        let (texture, flags) =
            (gl.texture(target, 4, size), if U::FLAGS.load_store { REGISTER_SURFACE_LDST } else { 0 });
        let drawn = Vec::from_iter((0..4).map(|level| gl.scribble(&texture, level)));
        let mut image = take::<S, U>(gpu, gl.register(gpu, &texture, flags)?, 4)?;
        for (level, drawn) in drawn.into_iter().enumerate() {
            let (mut acquired, written) = (image.acquire(stream)?, random_bytes(drawn.len()));
            assert_eq!(acquired.mip_chain().level_count(), 4);
            assert!(
                acquired.mip_chain().level(level)?.to_vec(stream)?.as_flattened() == drawn,
                "level {level}"
            );
            acquired.level_mut(level)?.copy_from(stream, written.as_chunks::<4>().0)?;
            acquired.release()?;
            assert!(gl.read(&texture, level as i32) == written, "level {level}");
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn each_level_of_a_2d_texture_passes_both_ways() -> Result<()> {
    passes_both_ways::<D2, Sampled>(TEXTURE_2D, [67, 35, 1])?;
    passes_both_ways::<D2, LoadStore>(TEXTURE_2D, [67, 35, 1])
}

#[test]
#[ignore = "needs a GPU"]
fn each_level_of_a_volume_passes_both_ways() -> Result<()> {
    passes_both_ways::<D3, Sampled>(TEXTURE_3D, [33, 20, 9])?;
    passes_both_ways::<D3, LoadStore>(TEXTURE_3D, [33, 20, 9])
}

#[test]
#[ignore = "needs a GPU"]
fn each_level_of_layers_passes_both_ways() -> Result<()> {
    passes_both_ways::<D2Layered, Sampled>(TEXTURE_2D_ARRAY, [33, 20, 5])?;
    passes_both_ways::<D2Layered, LoadStore>(TEXTURE_2D_ARRAY, [33, 20, 5])
}

#[test]
#[ignore = "needs a GPU"]
fn a_cube_is_refused() -> Result<()> {
    validated(|gpu| {
        let gl = OpenGl::open();
        let resource = gl.register(gpu, &gl.texture(TEXTURE_CUBE_MAP, 1, [8, 8, 6]), 0)?;
        assert_says(take::<Cube, Sampled>(gpu, resource, 1), "share the faces as a 2D array");
        assert_says(take::<D2, Sampled>(gpu, resource, 1), "shape");
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_renderbuffer_is_read() -> Result<()> {
    validated(|gpu| {
        let (gl, [mut name, mut framebuffer]) = (OpenGl::open(), [0; 2]);
        call!(gl, glCreateRenderbuffers(1 => i32, &mut name => &mut u32));
        call!(gl, glNamedRenderbufferStorage(name => u32, RGBA8 => u32, 8 => i32, 8 => i32));
        call!(gl, glCreateFramebuffers(1 => i32, &mut framebuffer => &mut u32));
        call!(gl, glNamedFramebufferRenderbuffer(framebuffer => u32, COLOR_ATTACHMENT0 => u32, RENDERBUFFER => u32, name => u32));
        let resource = gl.register(gpu, &Texture { name, target: RENDERBUFFER, size: [8, 8, 1] }, 0)?;
        let mut image = take::<D2, Sampled>(gpu, resource, 1)?;
        call!(gl, glClearNamedFramebufferfv(framebuffer => u32, COLOR => u32, 0 => i32, &[1.0, 0.0, 0.2, 1.0] => &[f32; 4]));
        gl.assert_no_error();
        assert_eq!(image.acquire(&gpu.stream)?.to_vec(&gpu.stream)?, [[255, 0, 51, 255]; 64]);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn another_type_and_a_missing_context_are_refused() -> Result<()> {
    validated(|gpu| {
        let gl = OpenGl::open();
        let resource = gl.register(gpu, &gl.texture(TEXTURE_2D, 1, [8, 8, 1]), 0)?;
        assert_says(take::<D3, Sampled>(gpu, resource, 1), "shape");
        assert_says(take::<D2, LoadStore>(gpu, resource, 1), "usage");
        assert_says(take::<D2, Sampled>(gpu, resource, 5), "mip levels, not 5");
        let mut image = take::<D2, Sampled>(gpu, resource, 1)?;
        gl.make_current(null_mut());
        let refusal = image.acquire(&gpu.stream).err();
        gl.make_current(gl.context);
        assert_eq!(refusal, Some(SharingError::NoGraphicsContext.into()));
        assert_eq!(image.acquire(&gpu.stream)?.extent(), [8, 8]);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_buffer_is_refused() -> Result<()> {
    validated(|gpu| {
        type Register = unsafe extern "C" fn(&mut CUgraphicsResource, u32, u32) -> CUresult;
        let (gl, mut name, mut resource) = (OpenGl::open(), 0, null_mut());
        call!(gl, glCreateBuffers(1 => i32, &mut name => &mut u32));
        call!(gl, glNamedBufferStorage(name => u32, 256 => isize, null_mut() => Pointer, 0 => u32));
        // SAFETY: that is its signature.
        let register = unsafe { gl.cuda.get::<Register>(b"cuGraphicsGLRegisterBuffer") }.unwrap();
        // SAFETY: both contexts are current.
        unsafe { register(&mut resource, name, 0) }.result()?;
        assert_says(take::<D2, Sampled>(gpu, resource, 1), "is a buffer");
        Ok(())
    })
}
