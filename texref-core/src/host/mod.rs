//! The CPU twin: a texture over host memory that returns the bits a GPU would.

mod batch;
mod filters;
pub(crate) mod texture;
mod unit;
#[cfg(feature = "__untyped")]
#[doc(hidden)]
pub mod untyped;

use bytemuck::Pod;

pub use self::texture::HostTexture;
#[cfg(feature = "ndarray")]
pub(crate) use self::unit::check_size;

/// The value at the start of `words`.
#[inline(always)]
fn value<V: Pod>(words: [u32; 4]) -> V {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&words)[..size_of::<V>()])
}
