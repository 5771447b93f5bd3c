//! What the test programs share.

mod contexts;
mod isolation;
mod launches;
pub mod probe;
pub mod raw_memory;
pub mod samples;
pub mod srgb;
mod texels;

pub use self::contexts::*;
pub use self::isolation::*;
pub use self::launches::*;
pub use self::texels::*;
