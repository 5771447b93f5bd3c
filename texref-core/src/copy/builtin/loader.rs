//! Loads and launches texref's own kernels.

use std::ffi::CString;
use std::ptr;
use std::sync::{Mutex, OnceLock};

use bytemuck::Pod;
use cudarc::driver::LaunchConfig;
use cudarc::driver::sys::{self, CUfunction, CUresult};

use super::context::Context;
use super::stream::Stream;
use super::{OutsideCapture, call, lock};
use crate::builtin::{ByKind, Program};
use crate::{Error, Result};

/// The entry of a module that stays loaded until its context ends.
#[derive(Clone, Copy)]
pub(crate) struct Function(CUfunction);

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Function {}
// SAFETY: as for `Send`.
unsafe impl Sync for Function {}

/// The programs that one context has loaded, or cannot load.
#[derive(Default)]
pub(crate) struct Programs {
    copy: OnceLock<Result<Function>>,
    /// By `srgb` and `all_even`.
    mipmaps: [[ByKind<Result<Function>>; 2]; 2],
    /// Held while one is compiled, so that none is loaded twice.
    loading: Mutex<()>,
}

impl Programs {
    #[inline]
    fn place(&self, program: Program) -> &OnceLock<Result<Function>> {
        match program {
            Program::Copy => &self.copy,
            Program::Mipmaps { format, shape, srgb, all_even } => {
                self.mipmaps[usize::from(srgb)][usize::from(all_even)].of(format, shape)
            }
        }
    }
}

/// Queues a program, whose only parameter is `job`. The caller has claimed the memory that the job names on
/// `stream`, which is in `context`, and has checked that the job stays inside it.
#[inline]
pub(crate) fn launch<Job: Pod>(
    stream: Stream<'_>,
    context: &Context,
    program: Program,
    config: LaunchConfig,
    job: &Job,
) -> Result<()> {
    let (Function(function), stream) = (load(context, program)?, stream.enter()?);
    // SAFETY: the job is the kernel's parameter, which the driver copies, and the caller vouches for its contents.
    unsafe { super::kernel::launch(function, config, stream, &mut [ptr::from_ref(job).cast_mut().cast()]) }
}

/// It fails on a GPU or driver that is older than the PTX, and where the driver's compiler is switched off.
#[inline]
pub(crate) fn load(context: &Context, program: Program) -> Result<Function> {
    let programs = &context.state.programs;
    programs.place(program).get().cloned().unwrap_or_else(|| load_once(context, program))
}

#[cold]
fn load_once(context: &Context, program: Program) -> Result<Function> {
    let programs = &context.state.programs;
    let (_loading, place) = (lock(&programs.loading), programs.place(program));
    match place.get().cloned().unwrap_or_else(|| compile(context, program)) {
        // Only this may go better next time.
        Err(error @ Error::Driver { code: CUresult::CUDA_ERROR_OUT_OF_MEMORY, .. }) => Err(error),
        outcome => place.get_or_init(|| outcome).clone(),
    }
}

fn compile(context: &Context, program: Program) -> Result<Function> {
    context.enter()?;
    let ptx = CString::new(program.ptx()).expect("PTX is text");
    let (mut module, mut function, _outside) = (ptr::null_mut(), ptr::null_mut(), OutsideCapture::enter());
    // SAFETY: the out-pointer is valid, and the PTX ends in a zero.
    unsafe { call!(cuModuleLoadData(&mut module, ptx.as_ptr().cast())) }?;
    // SAFETY: the module was just loaded.
    let found = unsafe { call!(cuModuleGetFunction(&mut function, module, program.name().as_ptr())) };
    if found.is_err() {
        // SAFETY: nothing else has the module.
        unsafe { sys::cuModuleUnload(module) };
    }
    found.map(|()| Function(function))
}
