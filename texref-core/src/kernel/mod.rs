//! The run-time side of `kernels!`: the device headers, loading a module, and typed launches.

mod argument;
mod compile;
mod data_type;
#[cfg(test)]
mod header_tests;
pub mod headers;
mod kind;
mod launch;
mod module;
mod owned;
mod pitched;
pub(crate) mod rules;
mod signature;
mod type_checks;
#[cfg(feature = "__untyped")]
#[doc(hidden)]
pub mod untyped;

pub use self::argument::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput,
};

/// What the output of `kernels!` uses.
pub mod expansion {
    pub use texref_ptx::Usage as PtxUsage;

    pub use super::argument::address_of;
    pub use super::compile::CudaSource;
    pub use super::data_type::{NoNumber, NumberIn};
    pub use super::kind::Kind;
    pub use super::launch::Argument;
    pub use super::module::Module;
    pub use super::rules::{
        exclusive_kind, shared_kind, surface_reference_kind, texture_reference_kind, value_kind,
    };
    pub use super::signature::{Parameter, Signature};
}
