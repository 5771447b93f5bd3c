//! The host's side of a copy.

use std::ops::{Deref, Range};

use crate::plan::direction::Direction;

/// Borrowed host memory.
pub enum HostBytes<'a> {
    /// To read.
    Shared(&'a [u8]),
    /// To write.
    Exclusive(&'a mut [u8]),
}

impl Deref for HostBytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Shared(bytes) => bytes,
            Self::Exclusive(bytes) => bytes,
        }
    }
}

impl HostBytes<'_> {
    pub(crate) fn direction(&self) -> Direction {
        if matches!(self, Self::Shared(_)) { Direction::Upload } else { Direction::Download }
    }

    pub(crate) fn reborrow(&mut self) -> HostBytes<'_> {
        match self {
            Self::Shared(bytes) => HostBytes::Shared(bytes),
            Self::Exclusive(bytes) => HostBytes::Exclusive(bytes),
        }
    }

    /// Returns `range`, and keeps only what follows it.
    pub(crate) fn split_off_front(&mut self, Range { start, end }: Range<usize>) -> Self {
        let reason = "the box was checked to lie inside";
        match self {
            Self::Shared(bytes) => Self::Shared(&bytes.split_off(..end).expect(reason)[start..]),
            Self::Exclusive(bytes) => {
                Self::Exclusive(&mut bytes.split_off_mut(..end).expect(reason)[start..])
            }
        }
    }
}
