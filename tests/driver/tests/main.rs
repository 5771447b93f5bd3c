//! The guarantees of docs/safety.md, and the routes of copies, on the double of the driver or on a real GPU.
#![cfg(target_os = "linux")]

mod capture;
mod contexts;
mod faults;
mod foreign;
mod lifetimes;
mod load;
mod model;
mod races;
mod rig;
mod routes;
mod slices;
mod streams;
