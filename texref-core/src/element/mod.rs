//! Runs kernels that are written in Rust, on the GPU or the CPU. Such a kernel is a function for one element.

mod cpu;
pub(crate) mod device_outputs;
mod extent;
mod frames;
mod grid;
pub(crate) mod host_outputs;
mod launch;
pub(crate) mod slices;
mod twin;

pub use self::device_outputs::DeviceOutput;
pub use self::frames::DeviceVideo;
pub use self::grid::Grid;
pub use self::host_outputs::HostOutput;
pub use self::slices::{download, upload};
pub use crate::error::element::KernelError;

/// What the output of `#[kernel]` uses. Not public API.
#[doc(hidden)]
pub mod expansion {
    pub use super::cpu::run_on_cpu;
    pub use super::extent::common_extent;
    pub use super::frames::units_of;
    pub use super::launch::{handle_of, launch_over, table_of};
    pub use super::slices::span_of;
    pub use super::twin::Unit;
}
