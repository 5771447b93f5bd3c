//! What users name: storage, builders, declarations, views, owned textures and tables, with their rules.

pub(crate) mod owned;
mod raw;
pub(crate) mod storage;
mod thread_safety;
pub(crate) mod untracked;
pub(crate) mod view;
