//! The steps that all constructors over foreign memory share.
#![allow(clippy::result_large_err, reason = "an error gives back what the call took")]

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaSlice};

use super::refusal::NotConverted;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::owned_slice;
use crate::plan::foreign::Rows;
use crate::sync::context::Context;

pub(super) fn with_owner<Owner: Send + 'static>(
    context: &Arc<CudaContext>,
    owner: Owner,
    wrap: impl FnOnce(Context) -> Result<Allocation>,
) -> Result<Allocation, NotConverted<Owner>> {
    NotConverted::keeping(Context::of(context).and_then(wrap), owner)
        .map(|(memory, owner)| memory.owned_by(owner))
}

pub(super) fn over_slice<Element: 'static>(
    slice: CudaSlice<Element>,
    rows: Result<Rows>,
) -> Result<Allocation, NotConverted<CudaSlice<Element>>> {
    let (rows, slice) = NotConverted::keeping(rows, slice)?;
    match owned_slice::adopt(slice, &[(0, rows)], |_, _, _| Ok(())) {
        Ok(mut parts) => Ok(parts.remove(0)),
        Err((error, storage)) => Err(NotConverted { error, storage }),
    }
}
