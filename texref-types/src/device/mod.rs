//! What the two sides of a kernel in Rust share: its parameters as bytes, and the encoding of its results.

mod data;
mod encode;
mod frame;
mod index;
mod layout;
mod parameters;

pub use self::data::*;
pub use self::encode::*;
pub use self::frame::*;
pub use self::index::*;
pub use self::layout::*;
pub use self::parameters::*;
