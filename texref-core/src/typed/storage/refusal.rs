//! An error that gives back what the call took by value.

use std::fmt;

use crate::error::{Error, Result};

/// Why a call refused, and the storage, slice or owner that it was given. `?` turns it into its [`Error`].
#[derive(thiserror::Error)]
#[error("{error}")]
pub struct NotConverted<Storage> {
    /// The reason.
    pub error: Error,
    /// The storage, slice or owner, unchanged.
    pub storage: Storage,
}

impl<St> NotConverted<St> {
    /// Pairs `storage` with an outcome, whichever it is.
    #[allow(clippy::result_large_err, reason = "most of it is the storage, which `Ok` has too")]
    pub(crate) fn keeping<T>(outcome: Result<T>, storage: St) -> Result<(T, St), Self> {
        match outcome {
            Ok(value) => Ok((value, storage)),
            Err(error) => Err(Self { error, storage }),
        }
    }
}

impl<St> fmt::Debug for NotConverted<St> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<St> From<NotConverted<St>> for Error {
    fn from(refusal: NotConverted<St>) -> Self {
        refusal.error
    }
}
