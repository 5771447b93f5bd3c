//! Textures that own their storage, for structs, scenes and graphs.

pub(crate) mod table;
pub(crate) mod texture;
