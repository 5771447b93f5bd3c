//! The bytes that a kernel in Rust receives, besides handles and values. Committed PTX depends on these layouts.

/// How an output's elements are reached.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Reach {
    /// By a surface with the kernel's axes.
    Surface = 0,
    /// By a surface whose last axis counts layers or faces.
    Layers = 1,
    /// By an address that is aligned to [`access_width`] for each element.
    Aligned = 2,
    /// By an address that has only the alignment of the element's type.
    Packed = 3,
}

/// The widest loads and stores that elements of that size can be made of.
#[doc(hidden)]
pub const fn access_width(size: usize) -> usize {
    1 << (size | 16).trailing_zeros()
}

/// An output.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DeviceTarget {
    /// A surface's handle, or the address of the first element.
    pub place: u64,
    /// The bytes from one row to the next, and from one slice to the next.
    pub pitches: [u64; 2],
    pub reach: Reach,
}

/// A slice or a table.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DeviceSpan {
    /// Never null, and aligned for the elements.
    pub address: u64,
    pub length: u64,
}
