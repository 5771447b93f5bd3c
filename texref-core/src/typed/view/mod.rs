//! Views: objects, bindings and pointers, which borrow storage for one stream.

pub(crate) mod arguments;
pub(crate) mod object;
pub(crate) mod pointer;
pub(crate) mod surface_ref;
pub(crate) mod texture_ref;
