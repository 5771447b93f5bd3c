//! What a program sees through texref's API, with a module for each part. The tests that need a GPU or NVRTC are
//! ignored. What texref asks of the driver is tested in tests/driver.

mod blocks;
mod declarations;
mod dynamic;
#[cfg(feature = "files")]
mod files;
mod generic;
mod interop;
mod kernels;
mod mip_chains;
mod packed;
mod references;
mod resample;
mod rust_kernels;
mod sampler;
mod storage;
mod twin;
mod video;
mod walkthrough;
