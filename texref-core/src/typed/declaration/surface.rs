//! What a name declared with `surface!` offers.

use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{ArrayShape, Boundary, DeclaredSurface, Shape, SurfaceSignature, Texel};

use super::seals::FromSurfaceMacro;
use crate::error::Result;
use crate::sealed::Sealed;
use crate::typed::builder::surface::SurfaceBuilder;
use crate::typed::rules::order::NoMemory;
use crate::typed::rules::surface::SurfaceStorage;
use crate::typed::view::object::SurfaceObject;
use crate::typed::view::surface_ref::{SurfaceBinding, SurfaceRef};

/// Never holds: it words the error for asking a surface for its CPU twin.
#[diagnostic::on_unimplemented(
    message = "a surface has no CPU twin",
    label = "only a texture is sampled on the CPU",
    note = "declare a `texture!` of the same texel and shape, and call its `host`"
)]
pub trait HasTwin: Sealed {}

/// A name declared with `surface!`. It cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared surface",
    note = "declare it with `surface! {{ Name<Texel, Shape>; }}`"
)]
pub trait Surface: FromSurfaceMacro + Sized + 'static {
    /// The stored texel type.
    type Texel: Texel;
    /// The geometry.
    type Shape: ArrayShape;
    /// `boundary`.
    type Boundary: Boundary;

    /// What a kernel must know of it.
    const SIGNATURE: SurfaceSignature =
        SurfaceSignature::new(Self::Texel::FORMAT, Self::Shape::KIND, Self::Boundary::MODE);

    /// A builder in the declared state.
    fn builder() -> SurfaceBuilder<Self::Texel, Self::Shape, NoMemory, Self::Boundary> {
        SurfaceBuilder::with_memory(NoMemory)
    }

    /// The line of CUDA C++ that gives this surface's type in [`texref.cuh`](crate::headers) the name `name`.
    /// `kernels!` writes it for you.
    fn cuda_alias(name: &str) -> Result<String> {
        Self::builder().cuda_alias(name)
    }

    /// Never callable. Without it, `Canvas::host` gets a long error about the traits of textures.
    #[doc(hidden)]
    fn host<T: HasTwin, Extent>(_: T, _: Extent) -> Result<()> {
        Ok(())
    }

    /// Makes a surface object over `array`, for launches on `stream`.
    #[inline]
    fn object<'a, St: SurfaceStorage<Self::Texel, Self::Shape> + ?Sized>(
        stream: &'a Arc<CudaStream>,
        array: &'a mut St,
    ) -> Result<SurfaceObject<'a, Self::Texel, Self::Shape>> {
        Self::builder().set_array(array).object(stream)
    }

    /// Binds `array` to a reference, for launches on `stream`.
    #[inline]
    fn bind<'a, St: SurfaceStorage<Self::Texel, Self::Shape> + ?Sized>(
        stream: &'a Arc<CudaStream>,
        array: &'a mut St,
        reference: &'a mut SurfaceRef,
    ) -> Result<SurfaceBinding<'a>> {
        Self::builder().set_array(array).bind(stream, reference)
    }
}

#[diagnostic::do_not_recommend]
impl<D: DeclaredSurface> Surface for D {
    type Texel = D::Texel;
    type Shape = D::Shape;
    type Boundary = D::Boundary;
}
