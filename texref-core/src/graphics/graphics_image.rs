//! [`GraphicsImage`].

use std::fmt;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use cudarc::driver::sys::CUgraphicsResource;
use texref_types::rules::{StoredAs, UsageFor};
use texref_types::{ArrayShape, Sampled};

use super::acquired::{Acquired, Loan, allocation_of, divide_uses};
use super::channel_order::ChannelOrder;
use crate::error::Result;
use crate::error::sharing::SharingError;
use crate::memory::allocation::Allocation;
use crate::memory::foreign::Wanted;
use crate::memory::part::Part;
use crate::sync::context::Context;
use crate::sync::stream::Stream;
use crate::sys::graphics::resource::Registered;
use crate::typed::storage::mipmapped::CudaMipmappedArray;

/// A texture of OpenGL or Direct3D 11. CUDA reaches it only through [`acquire`](Self::acquire).
///
/// It stays on its thread, as its graphics context does. Dropping it waits for CUDA's work on it, and unregisters it.
///
/// ```no_run
/// # use texref_core::{graphics::*, *};
/// # let (stream, resource) = (context(0)?.default_stream(), std::ptr::null_mut());
/// let mut image = unsafe { GraphicsImage::<[u8; 4], D2>::from_raw(&stream, resource, 1, ChannelOrder::RedFirst) }?;
/// let drawn = image.acquire(&stream)?.to_vec(&stream)?;
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "CUgraphicsResource", alias = "cuGraphicsGLRegisterImage")]
pub struct GraphicsImage<Texel, Shape, Usage = Sampled> {
    /// That of the latest mapping.
    chain: CudaMipmappedArray<Texel, Shape, Usage>,
    order: ChannelOrder,
    mapping: Mapping,
}

struct Mapping {
    resource: Registered,
    levels: usize,
    /// The stream on which it is mapped.
    stream: Option<Arc<CudaStream>>,
}

impl Loan for Mapping {
    fn end(&mut self, image: &Allocation) -> Result<()> {
        let Some(stream) = self.stream.clone() else { return Ok(()) };
        divide_uses(&stream, image)?;
        self.resource.unmap(&stream)?;
        self.stream = None;
        // The next mapping and the drop follow the unmapping too.
        divide_uses(&stream, image)
    }
}

impl<T, S, U> GraphicsImage<T, S, U> {
    /// Takes over a registered texture or renderbuffer. It maps it once on `stream`, to compare it with `T`, `S` and `U`.
    ///
    /// The driver tells neither the order of its colours nor how many `levels` it has: it reports every level of an
    /// OpenGL texture that has only some. For the usage `LoadStore`, register it with
    /// `CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST`, and for `Gather` with `CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER`.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignArray`](crate::Error::ForeignArray), [`SharingError::LevelCount`], [`SharingError::NotAnImage`] and
    /// [`SharingError::RegisteredCube`]. The resource is then still yours, registered and not mapped.
    ///
    /// # Safety
    ///
    /// `resource` is registered in the stream's context, as neither read-only nor write-discard, and no other code maps
    /// or unregisters it. It has those levels, whose texels are written before they are read. The texture and its graphics
    /// context outlive the result, and the graphics API leaves the texture alone while it is acquired.
    pub unsafe fn from_raw(
        stream: &Arc<CudaStream>,
        resource: CUgraphicsResource,
        levels: usize,
        order: ChannelOrder,
    ) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        if S::KIND.is_cube() {
            return Err(SharingError::RegisteredCube.into());
        }
        // SAFETY: the caller promises the same.
        let mut mapping = Mapping { resource: unsafe { Registered::new(resource) }, levels, stream: None };
        let chain = mapping.begin(stream)?;
        mapping.end(allocation_of(&chain))?;
        Ok(Self { chain, order, mapping })
    }

    /// Takes the image for CUDA. Its uses, on any stream, follow the graphics API's earlier work.
    ///
    /// # Errors
    ///
    /// [`Bgra`](SharingError::Bgra), and [`NoGraphicsContext`](SharingError::NoGraphicsContext).
    #[doc(alias = "cuGraphicsMapResources")]
    pub fn acquire(&mut self, stream: &Arc<CudaStream>) -> Result<Acquired<'_, T, S, U>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        self.acquire_as(stream, ChannelOrder::RedFirst)
    }

    /// Like [`acquire`](Self::acquire) for a BGRA image, whose texels CUDA reads and writes with blue first.
    pub fn acquire_bgra(&mut self, stream: &Arc<CudaStream>) -> Result<Acquired<'_, T, S, U>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        self.acquire_as(stream, ChannelOrder::BlueFirst)
    }

    /// Gives the image back if its guard was forgotten, or failed to.
    #[doc(alias = "cuGraphicsUnmapResources")]
    pub fn release(&mut self) -> Result<()> {
        self.mapping.end(allocation_of(&self.chain))
    }
}

impl<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>> GraphicsImage<T, S, U> {
    fn acquire_as(&mut self, stream: &Arc<CudaStream>, order: ChannelOrder) -> Result<Acquired<'_, T, S, U>> {
        self.order.check(order)?;
        self.release()?;
        // The driver orders a mapping after the graphics API's work, and not after the last mapping's.
        divide_uses(stream, allocation_of(&self.chain))?;
        self.chain = self.mapping.begin(stream)?;
        Ok(Acquired::new(&mut self.chain, &mut self.mapping))
    }
}

impl Mapping {
    /// Maps the resource, unless this fails. Its arrays may have moved, so no object of an earlier mapping is kept.
    fn begin<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>>(
        &mut self,
        stream: &Arc<CudaStream>,
    ) -> Result<CudaMipmappedArray<T, S, U>> {
        self.resource.map(Stream::new(stream)?.cuda())?;
        let chain = self.mapped_chain(stream);
        match chain {
            Ok(_) => self.stream = Some(stream.clone()),
            Err(_) => self.resource.unmap(stream)?,
        }
        chain
    }

    fn mapped_chain<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>>(
        &self,
        stream: &Arc<CudaStream>,
    ) -> Result<CudaMipmappedArray<T, S, U>> {
        let (context, handle) = (Context::of(stream.context())?, self.resource.mapped_chain()?);
        // SAFETY: only a guard lends the chain out, and the unmapping follows its uses.
        let mut image =
            unsafe { Allocation::foreign_chain(context, handle, Wanted::of::<T>(), S::KIND, U::FLAGS) }?;
        let (value, limit) = (self.levels, image.levels(Part::Chain).len());
        if !(1..=limit).contains(&value) {
            return Err(SharingError::LevelCount { value, limit }.into());
        }
        image.keep_levels(value);
        divide_uses(stream, &image)?;
        // With an owner, its drop at the next mapping does not wait.
        Ok(CudaMipmappedArray::new(image.owned_by(())))
    }
}

impl<T, S, U> Drop for GraphicsImage<T, S, U> {
    /// It is not deferred, because the program may delete the texture or its context next.
    fn drop(&mut self) {
        // If it stays mapped, work may be using it, so it stays registered too.
        if self.release().is_ok() {
            let image = allocation_of(&self.chain);
            image.context.wait_and_drop(image.pending(), ());
            // SAFETY: it is unmapped, the work on it is done, and this was its only owner.
            unsafe { self.mapping.resource.unregister(&image.context.cuda) };
        }
    }
}

impl<T, S, U> fmt::Debug for GraphicsImage<T, S, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphicsImage").field("chain", &self.chain).field("order", &self.order).finish()
    }
}

static_assertions::assert_not_impl_any!(GraphicsImage<f32, texref_types::D2>: Send, Sync);
