//! Why a kernel that is written in Rust was refused, or failed.

/// Why a kernel that is written in Rust was refused, or failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum KernelError {}
