//! Which of red and blue comes first.

use crate::error::sharing::SharingError;

/// The order of an image's colours in memory. CUDA reads them in that order, and cannot swap them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelOrder {
    /// RGBA, and any format of one or two channels.
    RedFirst,
    /// BGRA, as in `DXGI_FORMAT_B8G8R8A8_UNORM`. Only `acquire_bgra` takes such an image.
    BlueFirst,
}

impl ChannelOrder {
    /// Refuses to have an image of this order taken for one of another.
    pub(super) fn check(self, expected: Self) -> Result<(), SharingError> {
        match self {
            _ if self == expected => Ok(()),
            Self::BlueFirst => Err(SharingError::Bgra),
            Self::RedFirst => Err(SharingError::NotBgra),
        }
    }
}
