//! A kernel's signature as data, and its check against PTX.

use texref_ptx::Evidence;

use super::kind::Kind;
use crate::error::{Error, Result};

/// One `fn` of `kernels!`.
#[derive(Debug)]
pub struct Signature {
    /// The kernel's name in the module.
    pub name: &'static str,
    /// In the order written, references included.
    pub parameters: &'static [Parameter],
}

/// One parameter of a [`Signature`].
#[derive(Debug)]
pub struct Parameter {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its type, as written.
    pub ty: &'static str,
    /// The name that its declaration gets in a `.cu` file.
    pub alias: &'static str,
    /// For a `#[reference]`, the name of the module's global.
    pub reference: Option<&'static str>,
    /// What it is.
    pub kind: Kind,
}

impl Signature {
    /// Refuses a kernel that differs from this signature, and gives the evidence for each parameter.
    pub(super) fn check(&self, module: &texref_ptx::Module<'_>) -> Result<Vec<Evidence>> {
        let parameters = self.parameters.iter();
        let parameters: Vec<_> = parameters
            .map(|&Parameter { name, ty, reference, .. }| texref_ptx::Parameter { name, ty, reference })
            .collect();
        let evidence = module.inspect(self.name, &parameters).map_err(mismatch)?;
        let mut pairs = evidence.iter().zip(self.parameters);
        match pairs.find_map(|(evidence, parameter)| evidence.check(parameter.kind.declared())) {
            Some(refusal) => Err(mismatch(refusal.as_str())),
            None => Ok(evidence),
        }
    }
}

pub(super) fn mismatch(message: impl ToString) -> Error {
    Error::KernelMismatch { message: message.to_string() }
}
