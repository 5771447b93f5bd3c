//! Surface references, and their bindings.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use cudarc::driver::sys::{CUarray, CUsurfref};
use cudarc::driver::{CudaFunction, CudaStream};

use crate::error::{Error, Result};
use crate::plan::rebind::BoundMemory;
use crate::plan::sampler_state::Resource;
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::sys::reference::SurfRef;
use crate::view::attach::Attachment;
use crate::view::guard::ViewStream;
use crate::view::storage::ErasedStorage;

/// The one owner of a module's surface reference. It keeps that module alive.
///
/// ```no_run
/// # use texref_core::*;
/// # use texref_core::cudarc::driver::*;
/// # fn run(f: CudaFunction, cfg: LaunchConfig) -> Result<()> {
/// # let stream = context(0)?.default_stream();
/// let mut array = CudaArray::<f32, D2, LoadStore>::zeros(&stream, [640, 480])?;
/// let mut canvas = SurfaceRef::from_function(&f, "canvas")?;
/// let mut bound = SurfaceBuilder::<f32, D2>::new().set_array(&mut array).bind(&stream, &mut canvas)?;
/// unsafe { stream.launch_builder(&f).arg(&mut bound).launch(cfg) }?;
/// # Ok(()) }
/// ```
#[doc(alias = "CUsurfref")]
pub struct SurfaceRef {
    reference: SurfRef,
    /// What the driver holds, if that is known.
    known: Option<BoundMemory>,
}

impl SurfaceRef {
    /// Takes ownership of the reference `name` in the module of `function`.
    ///
    /// # Errors
    ///
    /// [`Error::MissingReference`], and [`Error::ReferenceOwned`] until an earlier owner is dropped.
    #[doc(alias = "cuModuleGetSurfRef")]
    pub fn from_function(function: &CudaFunction, name: &str) -> Result<Self> {
        SurfRef::in_module(function, name).map(Self::new)
    }

    pub(crate) fn new(reference: SurfRef) -> Self {
        Self { reference, known: None }
    }

    /// Begins a use of an exclusively borrowed array, and binds it.
    #[inline(always)]
    pub(crate) fn attach<'a>(
        &mut self,
        stream: Stream<'a>,
        source: ErasedStorage<'a>,
    ) -> Result<Attachment<'a>> {
        if !self.reference.is_in(stream.context()) {
            return Err(Error::ContextMismatch { part: "surface reference" });
        }
        let attachment = Attachment::owned(stream, source, Access::Write)?;
        if self.known.take().is_none_or(|known| !known.is(&attachment.memory)) {
            let Resource::Array(array) = attachment.memory.resource else {
                unreachable!("surfaces use arrays")
            };
            // SAFETY: the attachment borrows the array, and both are of the stream's context.
            unsafe { self.reference.set_array(array) }?;
        }
        self.known = Some(attachment.memory);
        Ok(attachment)
    }

    /// The driver's handle. Setting state through it misleads later binds, which skip what they set before.
    pub fn cu_surfref(&self) -> CUsurfref {
        self.reference.handle
    }

    /// Asks the driver for the bound array or mip level, if there is one.
    #[doc(alias = "cuSurfRefGetArray")]
    pub fn array(&self) -> Result<Option<CUarray>> {
        self.reference.array()
    }
}

impl fmt::Debug for SurfaceRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SurfaceRef").field(&self.cu_surfref()).finish()
    }
}

/// A bound surface reference, which borrows the reference and the array exclusively, for one stream. It has the
/// getter of [`SurfaceRef`], and is launched as a [`TextureBinding`](crate::TextureBinding) is.
#[must_use = "pass the binding to the launch, or nothing keeps its storage alive"]
#[derive(Debug)]
pub struct SurfaceBinding<'a> {
    reference: &'a SurfaceRef,
    stream: ViewStream<'a>,
}

impl<'a> SurfaceBinding<'a> {
    #[inline]
    pub(crate) fn new(
        stream: &'a Arc<CudaStream>,
        source: ErasedStorage<'a>,
        reference: &'a mut SurfaceRef,
    ) -> Result<Self> {
        reference.attach(Stream::new(stream)?, source)?.memory_use.for_view();
        Ok(Self { reference, stream: ViewStream::new(stream) })
    }

    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }
}

impl Deref for SurfaceBinding<'_> {
    type Target = SurfaceRef;

    fn deref(&self) -> &SurfaceRef {
        self.reference
    }
}
