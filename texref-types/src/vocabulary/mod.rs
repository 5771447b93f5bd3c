//! The words of a declaration. Each is a marker type for the compiler, with a plain twin for run time.

mod address;
mod boundary;
mod coords;
mod filter;
mod read;
mod shape;
mod texel;
mod usage;

pub use address::*;
pub use boundary::*;
pub use coords::*;
pub use filter::*;
pub use read::*;
pub use shape::*;
pub use texel::*;
pub use usage::*;
