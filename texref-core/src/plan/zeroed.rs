//! Host memory whose lack is an error.

use crate::error::{Error, Result};

/// Host memory for `length` texels, or an error that names `call`.
pub(crate) fn try_zeroed<T: bytemuck::Zeroable>(length: usize, call: &'static str) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length)
        .map_err(|()| Error::OutOfMemory { call, bytes: length.saturating_mul(size_of::<T>()) })
}
