//! One launch, from the preparing of its arguments to their end.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use cudarc::driver::{CudaFunction, CudaStream, LaunchConfig};
use texref_resample::variant::Variant;
use texref_types::DeviceHandle;

use super::variable::{Contents, Place, Variables};
use crate::copy::builtin::loader;
use crate::copy::builtin::program::Program;
use crate::error::{Error, Result};
use crate::memory::storage_use::{MemoryUse, end_all};
use crate::plan::linear::Offset;
use crate::plan::object_cache::InUse;
use crate::sync::context::Context;
use crate::sync::stream::Stream;
use crate::sys::lock::lock;
use crate::sys::module::{self, Function, ResidentFunction};
use crate::typed::view::surface_ref::SurfaceRef;
use crate::typed::view::texture_ref::TextureRef;

/// How one parameter reaches its kernel.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Passed(Offset),
    /// An index into the textures or the surfaces of [`References`].
    Reference(usize),
    /// With the parameter's name.
    Variable(Place, &'static str),
}

/// What the kernels of a module share.
#[derive(Default)]
pub(super) struct Globals {
    pub references: Mutex<References>,
    pub variables: Variables,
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
#[derive(Default)]
pub struct Argument<'a> {
    /// A pointer is a handle's first field too.
    pub(crate) device: DeviceHandle,
    pub(super) _in_use: InUse,
    /// The launch takes it, and ends it behind the kernel.
    pub(super) memory_use: Cell<Option<MemoryUse<'a>>>,
}

/// A prepared value for a variable.
pub struct Setting<'a> {
    place: Place,
    contents: Contents<'a>,
    /// The use of the device memory that it comes from, if any.
    argument: Argument<'a>,
}

/// A launch whose arguments are being prepared. From its first binding until it is queued, it locks the module's
/// references. The driver captures their state at the launch, so kernels still overlap.
pub struct Launch<'a> {
    /// None for texref's own kernels.
    function: Option<&'a Function>,
    /// It may be capturing, so ordered arguments take [`tracked`](Self::tracked).
    stream: Stream<'a>,
    is_capturing: bool,
    slots: &'a [Slot],
    globals: &'a Globals,
    locked: Option<MutexGuard<'a, References>>,
}

impl<'a> Launch<'a> {
    #[inline]
    pub(super) fn new(
        function: &'a Function,
        slots: &'a [Slot],
        globals: &'a Globals,
        stream: &'a Arc<CudaStream>,
    ) -> Result<Self> {
        if !function.is_in(stream.context()) {
            return Err(Error::ContextMismatch { part: "module" });
        }
        let (stream, is_capturing) = Stream::for_launch(stream)?;
        Ok(Self { function: Some(function), stream, is_capturing, slots, globals, locked: None })
    }

    /// Starts launches of texref's own kernels, which have no globals.
    pub(crate) fn built_in(stream: &'a Arc<CudaStream>) -> Result<Self> {
        static NO_GLOBALS: LazyLock<Globals> = LazyLock::new(Globals::default);
        let (stream, slots) = (Stream::new(stream)?, &[Slot::Passed(Offset::Ignored)]);
        Ok(Self { function: None, stream, is_capturing: false, slots, globals: &NO_GLOBALS, locked: None })
    }

    /// Queues one of texref's own kernels. [`finish`](Self::finish) follows the last.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run). The variant agrees with the parameters, since it decides how the kernel reads them.
    pub(crate) unsafe fn queue_built_in(
        &self,
        program: Program,
        variant: Variant,
        config: LaunchConfig,
        parameters: &mut [*mut c_void],
    ) -> Result<()> {
        let ResidentFunction(function) =
            loader::load(&Context::of(self.stream.context())?, program, Some(variant))?;
        // SAFETY: the function lives as long as the stream's context, and the caller vouches for the rest.
        unsafe { module::launch(function, config, self.stream.cuda(), parameters) }
    }

    /// Orders later uses of the arguments' memory behind the kernels that were queued.
    pub(crate) fn finish<'b>(self, arguments: impl IntoIterator<Item = &'b Argument<'a>>) -> Result<()>
    where
        'a: 'b,
    {
        end_all(self.stream, arguments.into_iter().filter_map(|argument| argument.memory_use.take()))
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
            Slot::Reference(_) | Slot::Variable(..) => Offset::Ignored,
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

    /// Refuses more elements of `T` than the variable at `position` holds.
    pub(super) fn setting<T>(
        &self,
        position: usize,
        contents: Contents<'a>,
        argument: Argument<'a>,
    ) -> Result<Setting<'a>> {
        let Slot::Variable(place, name) = self.slots[position] else {
            unreachable!("the macro sets only variables")
        };
        if contents.bytes() > place.bytes {
            let [value, limit] = [contents.bytes(), place.bytes].map(|bytes| bytes / size_of::<T>());
            return Err(Error::VariableLength { name, value, limit });
        }
        Ok(Setting { place, contents, argument })
    }

    #[inline]
    fn lock(&mut self, position: usize) -> (&mut References, usize) {
        let Slot::Reference(index) = self.slots[position] else {
            unreachable!("the macro binds only references")
        };
        (self.locked.get_or_insert_with(|| lock(&self.globals.references)), index)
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
        let Self { stream, is_capturing, .. } = self;
        // SAFETY: the caller vouches for it.
        unsafe { self.queue(config, parameters) }?;
        if is_capturing {
            Ok(())
        } else {
            end_all(stream, arguments.iter().filter_map(|argument| argument.memory_use.take()))
        }
    }

    /// Like [`run`](Self::run), for a kernel whose variables are set first.
    ///
    /// # Safety
    ///
    /// As for `run`. Each of `settings` was made for this launch.
    pub unsafe fn run_with<'memory>(
        self,
        config: LaunchConfig,
        parameters: &mut [*mut c_void],
        arguments: &[&Argument<'memory>],
        settings: &[&Setting<'memory>],
    ) -> Result<()> {
        let (stream, variables) = (self.tracked()?, &self.globals.variables);
        // SAFETY: the caller vouches for it.
        let kernel = || unsafe { self.queue(config, parameters) };
        // SAFETY: the module is borrowed, and of the stream's context. Each setting has checked its size, and holds
        // the use of its memory.
        unsafe { variables.around(stream, settings.iter().map(|one| (one.place, one.contents)), kernel) }?;
        let uses = arguments.iter().filter_map(|argument| argument.memory_use.take());
        end_all(stream, uses.chain(settings.iter().filter_map(|setting| setting.argument.memory_use.take())))
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    #[inline(always)]
    unsafe fn queue(self, config: LaunchConfig, parameters: &mut [*mut c_void]) -> Result<()> {
        let function = self.function.expect("only a module's launch is run");
        // SAFETY: the function is alive and of the stream's context. The caller vouches for the rest.
        unsafe { module::launch(function.cuda.cu_function(), config, self.stream.cuda(), parameters) }
            .map_err(|error| function.explain(config, error))
    }
}
