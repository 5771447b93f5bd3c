//! A loaded module: its kernels, and the owners of its references.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use cudarc::driver::{CudaContext, CudaFunction, CudaModule, CudaStream};
use texref_ptx::Evidence;

use super::compile::CudaSource;
use super::kind::Kind;
use super::signature::{Signature, mismatch};
use crate::check::linear::Offset;
use crate::driver::kernel::{self, Function};
use crate::driver::stream::Stream;
use crate::driver::{Loaded, lock};
use crate::{Error, Result, SurfaceRef, TextureRef};

/// What a type declared with `kernels!` holds.
pub struct Module {
    module: Loaded<Arc<CudaModule>>,
    kernels: Vec<Kernel>,
    references: Mutex<References>,
}

struct Kernel {
    function: Function,
    slots: Vec<Slot>,
}

/// How one parameter reaches its kernel.
#[derive(Clone, Copy)]
enum Slot {
    Passed(Offset),
    /// An index into the textures or the surfaces of [`References`].
    Reference(usize),
}

#[derive(Default)]
struct References {
    textures: Vec<TextureRef>,
    surfaces: Vec<SurfaceRef>,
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
        Self::new(kernel::load_ptx(context, name, ptx)?, signatures, &evidence)
    }

    /// Compiles for the context's device, checks and loads.
    pub fn from_cuda(
        context: &Arc<CudaContext>,
        source: &CudaSource,
        signatures: &[Signature],
        options: &[&str],
    ) -> Result<Self> {
        let (compiled, evidence) = source.compile(signatures, options, Some(kernel::capability(context)?))?;
        let module = match compiled.cubin {
            Some(cubin) => kernel::load_cubin(context, cubin)?,
            None => kernel::load_ptx(context, source.name, &compiled.ptx)?,
        };
        Self::new(module, signatures, &evidence)
    }

    /// Takes a module whose code cannot be checked.
    pub fn from_module(module: Arc<CudaModule>, signatures: &[Signature]) -> Result<Self> {
        Self::new(module, signatures, &[])
    }

    fn new(module: Arc<CudaModule>, signatures: &[Signature], evidence: &[Vec<Evidence>]) -> Result<Self> {
        let module = Loaded::new(module);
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
        if !function.is_in(stream.context()) {
            return Err(Error::ContextMismatch { part: "module" });
        }
        let (checked, is_capturing) = Stream::for_launch(stream)?;
        Ok(Launch {
            function,
            slots,
            stream: checked,
            is_capturing,
            references: &self.references,
            locked: None,
        })
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.kernels.iter().map(|kernel| kernel.function.name)).finish()
    }
}

impl References {
    fn own(&mut self, function: &CudaFunction, name: &str, is_surface: bool) -> Result<Slot> {
        let count = if is_surface {
            self.surfaces.push(SurfaceRef::from_function(function, name)?);
            self.surfaces.len()
        } else {
            self.textures.push(TextureRef::from_function(function, name)?);
            self.textures.len()
        };
        Ok(Slot::Reference(count - 1))
    }
}

/// A launch whose arguments are being prepared. From its first binding until it is queued, it locks the module's
/// references. The driver captures their state at the launch, so kernels still overlap.
pub struct Launch<'a> {
    pub(crate) function: &'a Function,
    /// It may be capturing, so claims use [`tracked`](Self::tracked).
    pub(crate) stream: Stream<'a>,
    pub(crate) is_capturing: bool,
    slots: &'a [Slot],
    references: &'a Mutex<References>,
    locked: Option<MutexGuard<'a, References>>,
}

impl<'a> Launch<'a> {
    /// The stream, for an argument that texref orders.
    #[inline]
    pub(super) fn tracked(&self) -> Result<Stream<'a>> {
        if self.is_capturing { Err(Error::Capturing) } else { Ok(self.stream) }
    }

    /// Whether the kernel is known to add the offset of a misaligned `Buffer` at `position`.
    #[inline]
    pub(super) fn offset(&self, position: usize) -> Offset {
        match self.slots[position] {
            Slot::Passed(offset) => offset,
            Slot::Reference(_) => Offset::Ignored,
        }
    }

    #[inline]
    pub(super) fn texture_reference(&mut self, position: usize) -> &mut TextureRef {
        let (references, index) = self.lock(position);
        &mut references.textures[index]
    }

    #[inline]
    pub(super) fn surface_reference(&mut self, position: usize) -> &mut SurfaceRef {
        let (references, index) = self.lock(position);
        &mut references.surfaces[index]
    }

    #[inline]
    fn lock(&mut self, position: usize) -> (&mut References, usize) {
        let Slot::Reference(index) = self.slots[position] else {
            unreachable!("the macro binds only references")
        };
        (self.locked.get_or_insert_with(|| lock(self.references)), index)
    }
}
