//! Memory as other code would allocate it, and owners that show when they are dropped.

use std::ptr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use texref::Result;
use texref::cudarc::driver::DevicePtr;
use texref::cudarc::driver::sys::{self, CUarray, CUarray_format, CUdeviceptr};
use texref::prelude::*;

pub fn address_of<T>(slice: &CudaSlice<T>) -> CUdeviceptr {
    slice.device_ptr(slice.stream()).0
}

/// A 2D array of any of the driver's formats, which is destroyed on drop.
pub struct RawArray(pub CUarray, Arc<CudaContext>);

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for RawArray {}

impl RawArray {
    pub fn new(
        ctx: &Arc<CudaContext>,
        (format, channels): (CUarray_format, u32),
        [width, height]: [usize; 2],
        flags: u32,
    ) -> Result<Self> {
        let descriptor = sys::CUDA_ARRAY3D_DESCRIPTOR {
            Width: width,
            Height: height,
            Depth: 0,
            Format: format,
            NumChannels: channels,
            Flags: flags,
        };
        let mut array = ptr::null_mut();
        ctx.bind_to_thread()?;
        // SAFETY: both pointers are valid, and the context is current.
        unsafe { sys::cuArray3DCreate_v2(&mut array, &descriptor) }.result()?;
        Ok(Self(array, ctx.clone()))
    }
}

impl Drop for RawArray {
    fn drop(&mut self) {
        self.1.bind_to_thread().unwrap();
        // SAFETY: this is the only owner.
        unsafe { sys::cuArrayDestroy(self.0) }.result().unwrap();
    }
}

/// An owner that sends its memory back when it is dropped, as a decoder's surface goes back to its pool.
pub struct Lease<T>(Option<T>, Sender<T>);

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        let _ = self.1.send(self.0.take().expect("it is dropped once"));
    }
}

pub struct Returns<T>(Receiver<T>);

impl<T> Returns<T> {
    pub fn now(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// Waits for the drop, and calls neither texref nor the driver.
    pub fn wait(&self) -> T {
        self.0.recv_timeout(Duration::from_secs(20)).expect("the owner was never dropped")
    }
}

pub fn lease<T>(memory: T) -> (Lease<T>, Returns<T>) {
    let (sender, receiver) = mpsc::channel();
    (Lease(Some(memory), sender), Returns(receiver))
}
