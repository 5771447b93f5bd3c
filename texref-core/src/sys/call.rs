//! Turns the driver's codes into errors.

use cudarc::driver::sys::CUresult;

use crate::error::{Error, Result};

/// Calls a driver function, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::sys::call::named(stringify!($function), ::cudarc::driver::sys::$function($($argument),*))
    };
}
pub(crate) use call;

#[inline]
pub(crate) fn named(function: &'static str, code: CUresult) -> Result<()> {
    match code {
        CUresult::CUDA_SUCCESS => Ok(()),
        _ => Err(Error::driver(function.split_once("_v").map_or(function, |(name, _)| name), code)),
    }
}

/// Turns one failure code into `None`.
#[inline]
pub(crate) fn none_on<T>(expected: CUresult, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Driver { code, .. }) if code == expected => Ok(None),
        result => result.map(Some),
    }
}

/// Says how much an allocation asked for, if it ran out of memory.
pub(crate) fn allocating(bytes: usize, result: Result<()>) -> Result<()> {
    result.map_err(|error| match error {
        Error::Driver { call, code: CUresult::CUDA_ERROR_OUT_OF_MEMORY } => {
            Error::OutOfMemory { call, bytes }
        }
        error => error,
    })
}

/// Names the driver's refusal of a live event, which was recorded in a capture that has ended.
pub(crate) fn refuse_captured<T>(result: Result<T>) -> Result<T> {
    none_on(CUresult::CUDA_ERROR_INVALID_VALUE, result)?.ok_or(Error::Capturing)
}
