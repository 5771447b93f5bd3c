//! What users name: storage, builders, declarations, views, owned textures and tables, with their rules.

#[forbid(unsafe_code)]
pub(crate) mod builder;
#[forbid(unsafe_code)]
pub(crate) mod declaration;
pub(crate) mod owned;
mod raw;
#[forbid(unsafe_code)]
pub mod rules;
pub(crate) mod storage;
mod thread_safety;
pub(crate) mod untracked;
pub(crate) mod view;
