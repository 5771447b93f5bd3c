//! A loaded module: its kernels, and the owners of its globals.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex};
use std::{fmt, iter};

use cudarc::driver::sys::CUresult;
use cudarc::driver::{CudaContext, CudaFunction, CudaModule, CudaStream};
use texref_ptx::{Candidate, Space};

use super::compile::{CudaSource, Versions};
use super::kind::Kind;
use super::launch::{Globals, Launch, References, Slot};
use super::signature::{Parameter, Signature, mismatch, resolve};
use super::variable::Variables;
use crate::error::{Error, Result};
use crate::plan::linear::Offset;
use crate::sync::context::Context;
use crate::sys::capture::LoadedCode;
use crate::sys::context::{active_primary_contexts, driver_version, enter};
use crate::sys::module::{self, Function};
use crate::sys::nvrtc::Nvrtc;

/// What a type declared with `kernels!` holds.
pub struct Module {
    module: LoadedCode<Arc<CudaModule>>,
    kernels: Vec<Kernel>,
    globals: Globals,
}

struct Kernel {
    function: Function,
    slots: Vec<Slot>,
}

/// How far the PTX in which the kernels were found speaks for the module.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    Code,
    Names,
}

impl Module {
    /// Loads PTX that the macro has checked.
    pub fn from_ptx(
        context: &Arc<CudaContext>,
        name: &str,
        ptx: &str,
        signatures: &[Signature],
    ) -> Result<Self> {
        let found = resolve(texref_ptx::Module::parse(name, ptx).map_err(mismatch)?, signatures)?;
        check_alpha(name, ptx, signatures)?;
        Self::new(module::load_ptx(context, name, ptx)?, signatures, &found, Trust::Code)
    }

    /// Loads the PTX of a crate of Rust kernels, whose parameters the compiler has compared. Each takes whole handles,
    /// so position 0 stands for all of its parameters.
    pub fn from_rust(
        context: &Arc<CudaContext>,
        name: &str,
        ptx: &str,
        kernels: &[&'static str],
    ) -> Result<Self> {
        let module = LoadedCode::new(module::load_ptx(context, name, ptx)?);
        let find = |&name: &&'static str| {
            let function = Function::find(&module, name, &texref_ptx::rust::symbol(name))?;
            Ok(Kernel { function, slots: vec![Slot::Passed(Offset::Added)] })
        };
        let kernels = kernels.iter().map(find).collect::<Result<_>>()?;
        Ok(Self { module, kernels, globals: Globals::default() })
    }

    /// Compiles for the context's device, checks and loads.
    pub fn from_cuda(
        context: &Arc<CudaContext>,
        source: &CudaSource<'_>,
        signatures: &[Signature],
        options: &[&str],
    ) -> Result<Self> {
        let nvrtc = Nvrtc::load()?;
        let versions = Versions {
            nvrtc: nvrtc.version()?,
            driver: driver_version()?,
            gpu: module::capability(context)?,
        };
        let architecture = versions.architecture(&nvrtc.architectures()?)?;
        let (compiled, found) = source.compile(&nvrtc, signatures, options, Some(architecture))?;
        let module = match compiled.cubin {
            Some(cubin) => module::load_cubin(context, cubin),
            None => module::load_ptx(context, source.name, &compiled.ptx),
        };
        Self::new(module.map_err(|error| versions.explain(error))?, signatures, &found, Trust::Code)
    }

    /// Takes a module whose code cannot be checked. `ptx`, which the macro has checked, gives the symbols of C++ names.
    pub fn from_module(module: Arc<CudaModule>, ptx: Option<&str>, signatures: &[Signature]) -> Result<Self> {
        use CUresult::{CUDA_ERROR_INVALID_CONTEXT, CUDA_ERROR_INVALID_HANDLE};

        let module = LoadedCode::new(module);
        let parsed =
            ptx.map(|ptx| texref_ptx::Module::parse("the PTX", ptx).map_err(mismatch)).transpose()?;
        let found = parsed.map_or(Ok(Vec::new()), |parsed| resolve(parsed, signatures))?;
        let attempt = || Self::new(Arc::clone(&module), signatures, &found, Trust::Names);
        // A look-up needs the module's context to be current, and cudarc neither sees to that nor tells which it is.
        let known = || Context::all().into_iter().map(|context| context.cuda);
        let mut others =
            iter::once_with(known).flatten().chain(iter::once_with(active_primary_contexts).flatten());
        let mut outcome = attempt();
        while let Err(Error::Driver { code: CUDA_ERROR_INVALID_CONTEXT | CUDA_ERROR_INVALID_HANDLE, .. }) =
            outcome
            && let Some(context) = others.next()
        {
            outcome = enter(&context).and_then(|()| attempt());
        }
        outcome
    }

    /// `found` has the kernel of each signature, or is empty if their names are the module's symbols.
    fn new(
        module: Arc<CudaModule>,
        signatures: &[Signature],
        found: &[Candidate],
        trust: Trust,
    ) -> Result<Self> {
        let module = LoadedCode::new(module);
        let (mut references, mut variables) = (References::default(), None);
        let mut owned = BTreeMap::new();
        let mut kernels = Vec::new();
        for (index, signature) in signatures.iter().enumerate() {
            let found = found.get(index);
            let function =
                Function::find(&module, signature.name, found.map_or(signature.name, |it| &it.symbol))?;
            let slots = signature.parameters.iter().enumerate().map(|(position, parameter)| {
                let evidence = found.map(|found| &found.evidence[position]);
                let Some((space, name)) = parameter.global else {
                    let adds = trust == Trust::Code && evidence.is_some_and(|it| it.takes_whole_handle());
                    return Ok(Slot::Passed(if adds { Offset::Added } else { Offset::Ignored }));
                };
                let symbol = evidence.and_then(|evidence| evidence.symbol.as_deref()).unwrap_or(name);
                if space != Space::Reference {
                    let place = variables
                        .get_or_insert_with(|| Variables::of(&module))
                        .find(&function.cuda, symbol)?;
                    return check_size(signature, parameter, place.bytes)
                        .map(|()| Slot::Variable(place, parameter.name));
                }
                let is_surface = matches!(parameter.kind, Kind::Surface(_));
                Ok(*match owned.entry((symbol, is_surface)) {
                    Entry::Occupied(shared) => shared.into_mut(),
                    Entry::Vacant(first) => {
                        first.insert(references.own(&function.cuda, symbol, is_surface)?)
                    }
                })
            });
            let slots = slots.collect::<Result<_>>()?;
            kernels.push(Kernel { function, slots });
        }
        let globals =
            Globals { references: Mutex::new(references), variables: variables.unwrap_or_default() };
        Ok(Self { module, kernels, globals })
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
        Launch::new(function, slots, &self.globals, stream)
    }
}

/// Refuses a `.ptx` file that would read a missing alpha as 0. Any other PTX has the declarations' own types.
fn check_alpha(name: &str, ptx: &str, signatures: &[Signature]) -> Result<()> {
    /// What sampler.cuh leaves in the code of a `texref::Dyn` fetch.
    const MARK: &str = "// texref::Dyn";

    let mut parameters = signatures.iter().flat_map(|signature| signature.parameters);
    match parameters.find(|parameter| parameter.global.is_none() && parameter.kind.may_lack_alpha()) {
        Some(Parameter { name: parameter, ty, .. }) if name.ends_with(".ptx") && !ptx.contains(MARK) => {
            Err(mismatch(format!(
                "`{parameter}: {ty}` is a `Dyn` of four channels, but {name} has no fetch with the option `texref::Dyn`, so a \
             missing alpha would read as 0; build it again with the type from `cuda_alias`"
            )))
        }
        _ => Ok(()),
    }
}

/// Compares a variable's parameter with the size that the driver gives, which is all that a foreign module shows.
fn check_size(signature: &Signature, parameter: &Parameter, bytes: usize) -> Result<()> {
    let subject = format!("`{}: {}` of kernel `{}`", parameter.name, parameter.ty, signature.name);
    let usage = texref_ptx::Usage {
        subject: &subject,
        bytes: Some(bytes),
        place: "in the module",
        ..Default::default()
    };
    usage.check(parameter.kind.declared()).map_or(Ok(()), |refusal| Err(mismatch(refusal.as_str())))
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.kernels.iter().map(|kernel| kernel.function.name)).finish()
    }
}
