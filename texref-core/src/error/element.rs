//! Why a kernel that is written in Rust was refused, or failed.

/// Why a kernel that is written in Rust was refused, or failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum KernelError {
    /// A kernel panicked on the GPU. The driver gives the same for a failed `assert` of C++.
    #[error(
        "a kernel panicked or failed an assertion, and the driver has printed where; run it with `on_cpu` for the \
         message. CUDA fails every later call of this process"
    )]
    Panicked,
}
