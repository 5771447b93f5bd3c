//! Which way a copy goes.

use super::uses::Access;

/// Which way a copy goes: an upload into storage, and a download out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Upload,
    Download,
}

impl Direction {
    /// The source, then the target.
    pub fn order<T>(self, host: T, device: T) -> (T, T) {
        match self {
            Self::Upload => (host, device),
            Self::Download => (device, host),
        }
    }

    pub fn device_access(self) -> Access {
        match self {
            Self::Upload => Access::Write,
            Self::Download => Access::Read,
        }
    }
}
