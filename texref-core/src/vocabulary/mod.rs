//! The words of a declaration. Each is a marker type for the compiler, with a plain twin for run time.

mod address;
mod block;
mod boundary;
mod coords;
mod filter;
mod options;
mod read;
mod shape;
mod texel;
mod usage;

pub use address::*;
pub use block::*;
pub use boundary::*;
pub use coords::*;
pub use filter::*;
pub use options::*;
pub use read::*;
pub use shape::*;
pub use texel::*;
pub use usage::*;

/// Declares unit marker types.
macro_rules! markers {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name;
        impl $crate::sealed::Sealed for $name {}
    )*};
}
pub(crate) use markers;
