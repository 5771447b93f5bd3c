//! The run-time side of `kernels!`: the device headers, loading a module, and typed launches.

mod alias;
mod argument;
mod compile;
mod element;
pub mod headers;
mod module;
mod owned;
mod pitched;
mod sampling;
mod signature;
mod typed;

pub(crate) use self::argument::Argument;
pub use self::argument::{
    Input, Output, PitchedInput, PitchedOutput, ReferenceInput, ReferenceOutput, SliceInput, SliceOutput,
    TableInput,
};
pub(crate) use self::element::Element;
pub(crate) use self::module::Launch;
pub(crate) use self::sampling::Sampling;

/// No other crate can name this type, so none can implement a trait that has a constant of it. [`Launch`] closes the
/// traits of arguments in the same way, and so must not be exported either.
pub struct Closed<T>(pub(crate) T);

/// What the output of `kernels!` uses.
pub mod expansion {
    pub use texref_ptx::Usage;

    pub use super::argument::{Argument, address_of};
    pub use super::compile::CudaSource;
    pub use super::element::{NoNumber, NumberIn};
    pub use super::module::Module;
    pub use super::signature::{Kind, Parameter, Signature};
}
