//! Loads modules, and launches their kernels.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;

use cudarc::driver::sys::{CUfunction, CUjit_option, CUresult, CUstream};
use cudarc::driver::{CudaContext, CudaFunction, CudaModule, DriverError, LaunchConfig};
use cudarc::nvrtc::Ptx;

use super::claim::end_all;
use super::context::{context_of, enter};
use super::nvrtc::text_of;
use super::{Loaded, call};
use crate::kernel::{Argument, Launch};
use crate::{Error, Result};

/// The device's compute capability, such as 90.
pub(crate) fn capability(context: &CudaContext) -> Result<u32> {
    let (major, minor) = context.compute_capability()?;
    Ok((10 * major + minor) as u32)
}

pub(crate) fn load_cubin(context: &Arc<CudaContext>, cubin: Vec<u8>) -> Result<Arc<CudaModule>> {
    context
        .load_module(Ptx::from_binary(cubin))
        .map_err(|DriverError(code)| Error::driver("cuModuleLoadData", code))
}

/// Loads PTX, which has no NUL, and explains a refusal.
pub(crate) fn load_ptx(context: &Arc<CudaContext>, name: &str, ptx: &str) -> Result<Arc<CudaModule>> {
    match context.load_module(Ptx::from_src(ptx)) {
        Err(DriverError(CUresult::CUDA_ERROR_INVALID_PTX)) => {
            let target = texref_ptx::Module::parse(name, ptx).ok().and_then(|module| module.target());
            if target > Some(capability(context)?) {
                return Err(Error::WrongGpu);
            }
            Err(Error::Compile { file: name.to_owned(), log: assembler_log(context, ptx)? })
        }
        loaded => loaded.map_err(|DriverError(code)| Error::driver("cuModuleLoadData", code)),
    }
}

/// Why the driver refuses `ptx`. cudarc's loader does not ask, and cannot take a module from one that does.
fn assembler_log(context: &CudaContext, ptx: &str) -> Result<String> {
    enter(context.cu_ctx())?;
    let (ptx, mut log) = (CString::new(ptx).unwrap_or_default(), vec![0_u8; 16 << 10]);
    let mut options =
        [CUjit_option::CU_JIT_ERROR_LOG_BUFFER, CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len())];
    let (mut module, options, values) = (ptr::null_mut(), options.as_mut_ptr(), values.as_mut_ptr());
    // SAFETY: the PTX ends in a NUL, each option has its value, and the log has the stated size. The driver has just
    // refused this PTX, so there will be no module to unload.
    let _ = unsafe { call!(cuModuleLoadDataEx(&mut module, ptx.as_ptr().cast(), 2, options, values)) };
    Ok(text_of(log))
}

/// A kernel, with the context that cudarc hides.
pub(crate) struct Function {
    pub cuda: Loaded<CudaFunction>,
    pub name: &'static str,
    context: usize,
}

impl Function {
    pub fn find(module: &Arc<CudaModule>, name: &'static str) -> Result<Self> {
        crate::check::name::symbol(name)?;
        let cuda = module.load_function(name).map_err(|DriverError(code)| match code {
            CUresult::CUDA_ERROR_NOT_FOUND => Error::MissingKernel { name },
            code => Error::driver("cuModuleGetFunction", code),
        })?;
        Ok(Self { context: context_of(&cuda)?.addr(), cuda: Loaded::new(cuda), name })
    }

    #[inline]
    pub fn is_in(&self, context: &CudaContext) -> bool {
        self.context == context.cu_ctx().addr()
    }

    /// Names the values and limits behind a bare refusal.
    #[cold]
    fn explain(&self, config: LaunchConfig, error: Error) -> Error {
        use CUresult::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES};

        match (&error, self.cuda.max_threads_per_block()) {
            (
                Error::Driver { code: CUDA_ERROR_INVALID_VALUE | CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, .. },
                Ok(limit),
            ) => Error::LaunchConfig {
                kernel: self.name,
                grid: config.grid_dim.into(),
                block: config.block_dim.into(),
                shared_bytes: config.shared_mem_bytes,
                thread_limit: limit as u32,
            },
            _ => error,
        }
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
        let (kernel, handle) = (function.cuda.cu_function(), stream.enter()?);
        // SAFETY: the function and the stream are alive and of the current context. The caller vouches for the rest.
        unsafe { launch(kernel, config, handle, parameters) }
            .map_err(|error| function.explain(config, error))?;
        drop(self);
        if is_capturing {
            Ok(())
        } else {
            end_all(stream, arguments.iter().filter_map(|argument| argument.claim.take()))
        }
    }
}

/// # Safety
///
/// As for [`Launch::run`], with a live function and stream of the current context.
#[inline]
pub(super) unsafe fn launch(
    function: CUfunction,
    config: LaunchConfig,
    stream: CUstream,
    parameters: &mut [*mut c_void],
) -> Result<()> {
    let LaunchConfig { grid_dim: (gx, gy, gz), block_dim: (bx, by, bz), shared_mem_bytes: shared } = config;
    let (parameters, extra) = (parameters.as_mut_ptr(), ptr::null_mut());
    // SAFETY: the caller vouches for all of it.
    unsafe { call!(cuLaunchKernel(function, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra)) }
}
