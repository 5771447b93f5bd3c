//! What texref asks of the driver: ordering, lifetimes, the routes of copies, and the state of objects and references.
//! The tests run on a double of the driver, or under `--include-ignored` on a real GPU.
#![cfg(target_os = "linux")]

mod capture;
mod contexts;
mod copies;
mod dyn_storage;
mod faults;
mod foreign;
mod frames;
mod graphics;
mod interop;
mod lifetimes;
mod load;
mod mip_chains;
mod objects;
mod owned;
mod owned_slices;
mod owners;
mod pool;
mod races;
mod references;
mod rig;
mod slices;
mod storage;
mod streams;
mod unified;
mod variables;
