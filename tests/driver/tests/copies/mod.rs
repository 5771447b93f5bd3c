//! The fast paths on a real GPU, against the driver's own copy and against the CPU.

#[path = "../support/mod.rs"]
mod support;

mod asynchronous;
mod device;
mod far_columns;
mod mipmaps;
mod rgb;
mod rig;
mod staged;
mod views;
