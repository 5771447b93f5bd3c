//! Why an image cannot be shared with a graphics API.

/// Why an image cannot be shared with a graphics API.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum SharingError {}
