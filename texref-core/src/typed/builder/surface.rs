//! The surface builder.

use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{ArrayShape, Boundary, SurfaceSignature, Texel, Trap};

use super::alias::surface_alias;
use crate::error::Result;
use crate::typed::rules::order::{HasMemory, MemoryIsOpen, NoMemory};
use crate::typed::rules::surface::SurfaceStorage;
use crate::typed::view::object::SurfaceObject;
use crate::typed::view::surface_ref::{SurfaceBinding, SurfaceRef};

/// Sets up a surface: [`set_array`](Self::set_array), then [`object`](Self::object) or
/// [`bind`](Self::bind). Get one from `surface!(<T, Shape>)`, or from a declaration's
/// [`builder`](crate::Surface::builder).
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let mut array = CudaArray::<f32, D3, LoadStore>::zeros(&stream, [64; 3])?;
/// let object = SurfaceBuilder::<f32, D3>::new().set_array(&mut array).object(&stream)?;
/// # Ok::<(), Error>(())
/// ```
#[must_use = "a builder does nothing until it is finished"]
#[derive(Debug)]
pub struct SurfaceBuilder<Texel, Shape, Memory = NoMemory, Boundary = Trap> {
    memory: Memory,
    #[allow(clippy::type_complexity)]
    state: PhantomData<fn() -> (Texel, Shape, Boundary)>,
}

impl<T, S> SurfaceBuilder<T, S> {
    /// A builder with the defaults, which `surface!(<T, S>)` calls.
    #[allow(clippy::new_without_default, reason = "the bounds belong on the method, for their messages")]
    pub fn new() -> Self
    where
        T: Texel,
        S: ArrayShape,
    {
        Self::with_memory(NoMemory)
    }
}

impl<T, S, M, B> SurfaceBuilder<T, S, M, B> {
    pub(crate) fn with_memory(memory: M) -> Self {
        Self { memory, state: PhantomData }
    }

    /// Sets what an access outside the array does, in the kernel's type for this surface.
    pub fn set_boundary<New: Boundary>(self, _: New) -> SurfaceBuilder<T, S, M, New> {
        SurfaceBuilder::with_memory(self.memory)
    }

    /// The line of CUDA C++ that gives this surface's type in [`texref.cuh`](crate::headers) the name `name`.
    pub fn cuda_alias(&self, name: &str) -> Result<String>
    where
        T: Texel,
        S: ArrayShape,
        B: Boundary,
    {
        surface_alias(name, SurfaceSignature::new(T::FORMAT, S::KIND, B::MODE))
    }

    /// Reads and writes an array, or one level of a mip chain, with the [`LoadStore`](crate::LoadStore) usage.
    #[doc(alias = "cuSurfRefSetArray")]
    pub fn set_array<St: SurfaceStorage<T, S> + ?Sized>(
        self,
        array: &mut St,
    ) -> SurfaceBuilder<T, S, &mut St, B>
    where
        M: MemoryIsOpen,
    {
        SurfaceBuilder::with_memory(array)
    }

    /// Makes a surface object, for launches on `stream`.
    #[doc(alias = "cuSurfObjectCreate", alias = "cudaCreateSurfaceObject")]
    pub fn object<'a>(self, stream: &'a Arc<CudaStream>) -> Result<SurfaceObject<'a, T, S>>
    where
        M: HasMemory<'a>,
    {
        SurfaceObject::new(stream, self.memory.into_source())
    }

    /// Binds a reference, for launches on `stream`.
    #[doc(alias = "cudaBindSurfaceToArray")]
    pub fn bind<'a>(
        self,
        stream: &'a Arc<CudaStream>,
        reference: &'a mut SurfaceRef,
    ) -> Result<SurfaceBinding<'a>>
    where
        M: HasMemory<'a>,
    {
        SurfaceBinding::new(stream, self.memory.into_source(), reference)
    }
}
