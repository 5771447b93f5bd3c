//! The run-time side of `kernels!`: the device headers, loading a module, and typed launches.

mod aliased;
pub(crate) mod argument;
mod checked;
mod compile;
mod data_type;
mod fingerprint;
mod grid;
#[cfg(test)]
mod header_tests;
pub mod headers;
mod instances;
mod kind;
pub(crate) mod launch;
mod module;
mod owned;
mod pitched;
pub(crate) mod rules;
mod setting;
mod signature;
mod stand_ins;
mod type_checks;
#[cfg(feature = "__untyped")]
#[doc(hidden)]
pub mod untyped;
mod variable;

pub use self::argument::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput,
};
pub use self::grid::{GridExtent, covering, covering_with};
pub use self::setting::{VariableInput, VariableOutput};

/// What the output of `kernels!` uses.
pub mod expansion {
    pub use texref_ptx::{Numbers, Overload, Space, Usage as PtxUsage, choose};

    pub use super::argument::address_of;
    pub use super::compile::CudaSource;
    pub use super::data_type::{NoNumber, NumberIn};
    pub use super::kind::Kind;
    pub use super::launch::Argument;
    pub use super::module::Module;
    pub use super::rules::{
        exclusive_kind, shared_kind, surface_reference_kind, texture_reference_kind, value_kind,
        variable_kind,
    };
    pub use super::setting::value_setting;
    pub use super::signature::{BuiltKernels, Parameter, Signature};
}

/// What `texref-build` uses.
pub mod building {
    pub use super::checked::{Additions, compile_checked, default_standard};
    pub use super::stand_ins::included_folders;
    pub use crate::sys::nvrtc::Compiled;
}
