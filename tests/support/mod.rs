//! What the test programs share.
#![allow(dead_code, reason = "each program uses a part")]

pub mod probe;
pub mod samples;

use std::sync::{Arc, OnceLock};

use texref::descriptor::ShapeKind;
use texref::prelude::*;

/// Frees the pinned memory of large copies when a test's thread ends, so that a leak check finds only leaks.
struct Tidy(&'static Arc<CudaContext>);

impl Drop for Tidy {
    fn drop(&mut self) {
        let _ = texref::release_caches(self.0);
    }
}

/// A new stream on the first GPU.
pub fn gpu() -> Arc<CudaStream> {
    // Starting the driver's context anew for each test would take most of the run.
    static KEEP_ALIVE: OnceLock<Arc<CudaContext>> = OnceLock::new();
    thread_local! {
        static TIDY: Tidy = Tidy(KEEP_ALIVE.get_or_init(|| texref::context(0).unwrap()));
    }
    TIDY.with(|_| ());
    texref::context(0).unwrap().new_stream().unwrap()
}

/// Another context on the first GPU.
pub fn second_context() -> Arc<CudaContext> {
    let (device, mut context) = (texref::context(0).unwrap().cu_device(), std::ptr::null_mut());
    // SAFETY: the out-pointer and the device are valid, and null asks for the defaults.
    unsafe { texref::cudarc::driver::sys::cuCtxCreate_v4(&mut context, std::ptr::null_mut(), 0, device) }
        .result()
        .unwrap();
    // SAFETY: the context is alive, and cudarc now owns it.
    unsafe { CudaContext::from_raw_context(0, device, context) }.unwrap()
}

/// Runs `call` on a new thread, where no context is current.
pub fn on_new_thread<T: Send>(call: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(call).join().unwrap())
}

/// Runs the calling test again in a new process, there with `body`, and asserts that it ends cleanly.
pub fn in_own_process(body: fn() -> texref::Result<()>) {
    if std::env::var_os("TEXREF_CHILD").is_some() {
        body().unwrap();
        return println!("reached the end");
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        child.args(["--ignored", "--exact", "--nocapture", &test]).env("TEXREF_CHILD", "1").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("reached the end"),
        "{output:?}"
    );
}

/// Texels along x, y and z, where z counts depth, layers or faces. It does not trust the library's own mapping.
pub fn size_of_extent(shape: ShapeKind, extent: &[usize]) -> [usize; 3] {
    match (shape, extent) {
        (ShapeKind::Cube, &[width]) => [width, width, 6],
        (ShapeKind::CubeLayered, &[width, cubes]) => [width, width, 6 * cubes],
        (ShapeKind::D1Layered, &[width, layers]) => [width, 1, layers],
        _ => [0, 1, 2].map(|axis| extent.get(axis).copied().unwrap_or(1)),
    }
}

/// `count` distinct texels, as far as the type has that many, none of them zero in every channel.
pub fn distinct<T: Texel>(count: usize, salt: usize) -> Vec<T> {
    let scalar = T::FORMAT.scalar();
    let mut bytes = Vec::<u8>::new();
    for index in 0..count * T::FORMAT.channels() {
        // Odd multipliers are bijections, so values repeat only when the type runs out. Floats stay finite.
        let n = (index + salt * 1009 + 1) as u32;
        let word = match scalar {
            texref::descriptor::ScalarKind::F32 => (n as f32 * -0.75).to_bits(),
            texref::descriptor::ScalarKind::F16 => 0x2000 + n % 0x5000,
            texref::descriptor::ScalarKind::U8 | texref::descriptor::ScalarKind::I8 => n * 37 % 251 + 1,
            _ => n.wrapping_mul(0x9e37_79b1),
        };
        bytes.extend(&word.to_le_bytes()[..scalar.size()]);
    }
    bytemuck::pod_collect_to_vec(&bytes)
}
