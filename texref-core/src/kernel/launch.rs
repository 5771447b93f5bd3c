//! One launch, from the preparing of its arguments to their end.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard};

use cudarc::driver::{CudaFunction, CudaStream, LaunchConfig};
use texref_types::DeviceHandle;

use crate::error::{Error, Result};
use crate::memory::storage_use::{MemoryUse, end_all};
use crate::plan::linear::Offset;
use crate::plan::object_cache::InUse;
use crate::sync::stream::Stream;
use crate::sys::lock::lock;
use crate::sys::module::{self, Function};
use crate::typed::view::surface_ref::SurfaceRef;
use crate::typed::view::texture_ref::TextureRef;

/// How one parameter reaches its kernel.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Passed(Offset),
    /// An index into the textures or the surfaces of [`References`].
    Reference(usize),
}

#[derive(Default)]
pub(super) struct References {
    textures: Vec<TextureRef>,
    surfaces: Vec<SurfaceRef>,
}

impl References {
    pub fn own(&mut self, function: &CudaFunction, name: &str, is_surface: bool) -> Result<Slot> {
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

/// A prepared argument.
pub struct Argument<'a> {
    /// A pointer is a handle's first field too.
    pub(super) device: DeviceHandle,
    pub(super) _in_use: InUse,
    /// The launch takes it, and ends it behind the kernel.
    pub(super) memory_use: Cell<Option<MemoryUse<'a>>>,
}

/// A launch whose arguments are being prepared. From its first binding until it is queued, it locks the module's
/// references. The driver captures their state at the launch, so kernels still overlap.
pub struct Launch<'a> {
    function: &'a Function,
    /// It may be capturing, so ordered arguments take [`tracked`](Self::tracked).
    stream: Stream<'a>,
    is_capturing: bool,
    slots: &'a [Slot],
    references: &'a Mutex<References>,
    locked: Option<MutexGuard<'a, References>>,
}

impl<'a> Launch<'a> {
    #[inline]
    pub(super) fn new(
        function: &'a Function,
        slots: &'a [Slot],
        references: &'a Mutex<References>,
        stream: &'a Arc<CudaStream>,
    ) -> Result<Self> {
        if !function.is_in(stream.context()) {
            return Err(Error::ContextMismatch { part: "module" });
        }
        let (stream, is_capturing) = Stream::for_launch(stream)?;
        Ok(Self { function, stream, is_capturing, slots, references, locked: None })
    }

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

impl Launch<'_> {
    /// Queues the kernel, unlocks the module's references, and orders later uses of the arguments' memory behind it.
    ///
    /// # Safety
    ///
    /// Each of `parameters` points at the bytes of the kernel's next parameter, and the kernel is sound for them and
    /// for `config`.
    #[inline]
    pub unsafe fn run(
        self,
        config: LaunchConfig,
        parameters: &mut [*mut c_void],
        arguments: &[&Argument<'_>],
    ) -> Result<()> {
        let Self { function, stream, is_capturing, .. } = self;
        // SAFETY: the function is alive and of the stream's context. The caller vouches for the rest.
        unsafe { module::launch(function.cuda.cu_function(), config, stream.cuda(), parameters) }
            .map_err(|error| function.explain(config, error))?;
        drop(self);
        if is_capturing {
            Ok(())
        } else {
            end_all(stream, arguments.iter().filter_map(|argument| argument.memory_use.take()))
        }
    }
}
