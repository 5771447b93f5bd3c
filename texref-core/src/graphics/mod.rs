//! Images that CUDA shares with a graphics API.

pub use crate::error::sharing::SharingError;
