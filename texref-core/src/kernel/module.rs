//! A loaded module: its kernels, and the owners of its references.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, Mutex};

use cudarc::driver::{CudaContext, CudaFunction, CudaModule, CudaStream};
use texref_ptx::Evidence;

use super::compile::CudaSource;
use super::kind::Kind;
use super::launch::{Launch, References, Slot};
use super::signature::{Signature, mismatch};
use crate::error::Result;
use crate::plan::linear::Offset;
use crate::sys::capture::LoadedCode;
use crate::sys::module::{self, Function};

/// What a type declared with `kernels!` holds.
pub struct Module {
    module: LoadedCode<Arc<CudaModule>>,
    kernels: Vec<Kernel>,
    references: Mutex<References>,
}

struct Kernel {
    function: Function,
    slots: Vec<Slot>,
}

impl Module {
    /// Loads PTX that the macro has checked.
    pub fn from_ptx(
        context: &Arc<CudaContext>,
        name: &str,
        ptx: &str,
        signatures: &[Signature],
    ) -> Result<Self> {
        let parsed = texref_ptx::Module::parse(name, ptx).map_err(mismatch)?;
        let evidence =
            signatures.iter().map(|signature| signature.check(&parsed)).collect::<Result<Vec<_>>>()?;
        Self::new(module::load_ptx(context, name, ptx)?, signatures, &evidence)
    }

    /// Compiles for the context's device, checks and loads.
    pub fn from_cuda(
        context: &Arc<CudaContext>,
        source: &CudaSource,
        signatures: &[Signature],
        options: &[&str],
    ) -> Result<Self> {
        let (compiled, evidence) = source.compile(signatures, options, Some(module::capability(context)?))?;
        let module = match compiled.cubin {
            Some(cubin) => module::load_cubin(context, cubin)?,
            None => module::load_ptx(context, source.name, &compiled.ptx)?,
        };
        Self::new(module, signatures, &evidence)
    }

    /// Takes a module whose code cannot be checked.
    pub fn from_module(module: Arc<CudaModule>, signatures: &[Signature]) -> Result<Self> {
        Self::new(module, signatures, &[])
    }

    fn new(module: Arc<CudaModule>, signatures: &[Signature], evidence: &[Vec<Evidence>]) -> Result<Self> {
        let module = LoadedCode::new(module);
        let mut references = References::default();
        let mut owned = BTreeMap::new();
        let mut kernels = Vec::new();
        for (index, signature) in signatures.iter().enumerate() {
            let function = Function::find(&module, signature.name)?;
            let slots = signature.parameters.iter().enumerate().map(|(position, parameter)| {
                let Some(name) = parameter.reference else {
                    let adds = evidence.get(index).is_some_and(|all| all[position].takes_whole_handle());
                    return Ok(Slot::Passed(if adds { Offset::Added } else { Offset::Ignored }));
                };
                let is_surface = matches!(parameter.kind, Kind::Surface(_));
                Ok(*match owned.entry((name, is_surface)) {
                    Entry::Occupied(shared) => shared.into_mut(),
                    Entry::Vacant(first) => first.insert(references.own(&function.cuda, name, is_surface)?),
                })
            });
            let slots = slots.collect::<Result<_>>()?;
            kernels.push(Kernel { function, slots });
        }
        Ok(Self { module, kernels, references: Mutex::new(references) })
    }

    /// cudarc's module.
    pub fn module(&self) -> &Arc<CudaModule> {
        &self.module
    }

    /// cudarc's function for the signature at `index`.
    pub fn function(&self, index: usize) -> &CudaFunction {
        &self.kernels[index].function.cuda
    }

    /// Starts a launch of the kernel at `index`.
    #[inline]
    pub fn launch<'a>(&'a self, index: usize, stream: &'a Arc<CudaStream>) -> Result<Launch<'a>> {
        let Kernel { function, slots } = &self.kernels[index];
        Launch::new(function, slots, &self.references, stream)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.kernels.iter().map(|kernel| kernel.function.name)).finish()
    }
}
