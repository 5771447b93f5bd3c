//! One number for each parameter, which says all that the two sides of a kernel must agree on.
//!
//! The GPU's compiler writes them into the PTX, and the host's compares them. Committed PTX holds them, so their
//! meaning never changes.

use super::data::IsData;
use crate::options::{DeclaredTexture, OptionValues};

/// Why some GPU could not take the struct of a kernel's parameters, if so.
#[doc(hidden)]
pub const fn parameters_refusal<Parameters>() -> Option<&'static str> {
    if size_of::<Parameters>() > 4096 {
        Some("a kernel's parameters must fit 4096 bytes; pass large data as a slice `&[T]`")
    } else if align_of::<Parameters>() > 16 {
        Some("a kernel's values may be aligned to 16 bytes at most; pass this one in a slice `&[T]`")
    } else {
        None
    }
}

/// How a kernel takes a parameter.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Position = 1,
    Value = 2,
    Slice = 3,
    Output = 4,
    Texture = 5,
    Table = 6,
    Frame = 7,
}

impl Role {
    /// For a parameter that one number describes.
    pub const fn of(self, number: u64) -> u64 {
        number << 8 | self as u64
    }

    pub const fn of_data<T>(self, _: IsData<T>) -> u64 {
        assert!(size_of::<T>() > 0 || matches!(self, Self::Value), "an element needs at least one byte");
        self.of((size_of::<T>() as u64) << 8 | align_of::<T>().ilog2() as u64)
    }

    /// The size and the alignment, if the number is that of data.
    pub const fn data_of(number: u64) -> Option<[u64; 2]> {
        let is_data = Self::Value as u8 <= number as u8 && number as u8 <= Self::Output as u8;
        if is_data { Some([number >> 16, 1 << (number >> 8 & 63)]) } else { None }
    }

    pub const fn of_texture<D: DeclaredTexture>(self) -> u64 {
        self.of(OptionValues::<D>::SIGNATURE.number())
    }
}
