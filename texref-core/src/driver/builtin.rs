//! Loads and launches texref's own kernels.

use std::ffi::CString;
use std::ptr;
use std::sync::{Mutex, OnceLock};

use bytemuck::Pod;
use cudarc::driver::LaunchConfig;
use cudarc::driver::sys::CUfunction;

use super::context::Context;
use super::stream::Stream;
use super::{OutsideCapture, call, lock};
use crate::Result;
use crate::builtin::{ByKind, Program};

/// The entry of a module that stays loaded until its context ends.
#[derive(Clone, Copy)]
struct Function(CUfunction);

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Function {}
// SAFETY: as for `Send`.
unsafe impl Sync for Function {}

/// The programs that one context has loaded.
#[derive(Default)]
pub(crate) struct Programs {
    copy: OnceLock<Function>,
    /// By `srgb` and `all_even`.
    mipmaps: [[ByKind<Function>; 2]; 2],
    /// Held while one is compiled, so that none is loaded twice.
    loading: Mutex<()>,
}

impl Programs {
    #[inline]
    fn place(&self, program: Program) -> &OnceLock<Function> {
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
    let stream = stream.enter()?;
    let programs = &context.state.programs;
    let Function(function) =
        programs.place(program).get().map_or_else(|| load(programs, program), |&known| Ok(known))?;
    // SAFETY: the job is the kernel's parameter, which the driver copies, and the caller vouches for its contents.
    unsafe { super::kernel::launch(function, config, stream, &mut [ptr::from_ref(job).cast_mut().cast()]) }
}

#[inline]
pub(crate) fn is_loaded(context: &Context, program: Program) -> bool {
    context.state.programs.place(program).get().is_some()
}

/// The programs' context is current.
#[cold]
fn load(programs: &Programs, program: Program) -> Result<Function> {
    let (_loading, place) = (lock(&programs.loading), programs.place(program));
    if let Some(&function) = place.get() {
        return Ok(function);
    }
    let ptx = CString::new(program.ptx()).expect("PTX is text");
    let (mut module, mut function, _outside) = (ptr::null_mut(), ptr::null_mut(), OutsideCapture::enter());
    // SAFETY: the out-pointer is valid, and the PTX ends in a zero.
    unsafe { call!(cuModuleLoadData(&mut module, ptx.as_ptr().cast())) }?;
    // SAFETY: the module was just loaded.
    unsafe { call!(cuModuleGetFunction(&mut function, module, program.name().as_ptr())) }?;
    Ok(*place.get_or_init(|| Function(function)))
}
