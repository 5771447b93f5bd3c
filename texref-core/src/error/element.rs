//! Why a kernel that is written in Rust was refused, or failed.

use texref_types::CoordMode;

/// Why a kernel that is written in Rust was refused, or failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum KernelError {
    /// Two outputs of one launch differ in extent.
    #[error(
        "the output `{name}` of `{kernel}` is {extent:?}, but `{first_name}` is {first:?}; a thread writes the same \
         position of each, so their extents must be equal"
    )]
    UnequalOutputs {
        kernel: &'static str,
        name: &'static str,
        extent: Vec<usize>,
        first_name: &'static str,
        first: Vec<usize>,
    },

    /// The outputs have more elements along an axis than a launch can cover.
    #[error(
        "the outputs of `{kernel}` have {value} elements along {axis}, but the limit is {limit}; split them"
    )]
    OutputTooLarge { kernel: &'static str, axis: char, value: usize, limit: usize },

    /// A `Grid` does not have the elements of its extent.
    #[error("a `Grid` of {extent:?} needs exactly that many elements, but its memory has {length}")]
    GridLength { extent: Vec<usize>, length: usize },

    /// A device slice starts where its elements cannot.
    #[error(
        "a slice of `{element}` must start on a multiple of {alignment} bytes, but this one is {excess} past one; \
         copy it to memory of its own"
    )]
    Misaligned { element: &'static str, alignment: usize, excess: usize },

    /// A twin reads other coordinates than the kernel gives it.
    #[error(
        "the kernel reads `{declaration}` with {declared:?} coordinates, but this twin takes {found:?} ones"
    )]
    OtherCoords { declaration: &'static str, declared: CoordMode, found: CoordMode },

    /// A kernel panicked on the GPU. The driver gives the same for a failed `assert` of C++.
    #[error(
        "a kernel panicked or failed an assertion, and the driver has printed where; run it with `on_cpu` for the \
         message. CUDA fails every later call of this process"
    )]
    Panicked,
}
