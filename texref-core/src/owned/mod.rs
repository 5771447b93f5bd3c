//! Textures that own their storage, for structs, scenes and graphs.

mod table;
mod texture;

pub use self::table::{TableView, TextureTable};
pub use self::texture::OwnedTexture;
