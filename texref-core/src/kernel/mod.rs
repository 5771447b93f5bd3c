//! The run-time side of `kernels!`: the device headers, loading a module, and typed launches.

mod alias;
mod argument;
mod compile;
pub(crate) mod element;
pub mod headers;
mod launch;
mod module;
mod owned;
mod pitched;
pub(crate) mod sampling;
pub(crate) mod signature;
mod typed;

pub use self::argument::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput,
};

/// No other crate can name this type, so none can implement a trait that has a constant of it. [`Launch`] closes the
/// traits of arguments in the same way, and so must not be exported either.
pub struct Closed<T>(pub(crate) T);

/// What the output of `kernels!` uses.
pub mod expansion {
    pub use texref_ptx::Usage;

    pub use super::argument::address_of;
    pub use super::compile::CudaSource;
    pub use super::element::{NoNumber, NumberIn};
    pub use super::launch::Argument;
    pub use super::module::Module;
    pub use super::signature::{Kind, Parameter, Signature};
}
