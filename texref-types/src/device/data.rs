//! The plain data that a kernel takes and writes.

use core::marker::PhantomData;

use bytemuck::Pod;

/// A type that a kernel in Rust takes by value or in a slice, or writes: any `Pod` that threads may share.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`, which is not plain data",
    label = "its bytes could mean something else on the GPU",
    note = "use numbers, arrays, or a `#[repr(C)]` struct that derives bytemuck's `Pod`; for a `bool`, use `u32`",
    note = "a texture is written `Tex<Name>`, a table `Table<Name>`, a slice `&[T]`, and an output `&mut T`"
)]
pub trait KernelData: Pod + Send + Sync {}
#[diagnostic::do_not_recommend]
impl<T: Pod + Send + Sync> KernelData for T {}

/// Shows that `T` is [`KernelData`]. A kernel's expansion states that bound only where it makes this, so that a wrong
/// type is one error.
#[doc(hidden)]
pub struct IsData<T>(PhantomData<fn(T) -> T>);

/// The one way to make an [`IsData`].
#[doc(hidden)]
pub const fn is_data<T: KernelData>() -> IsData<T> {
    IsData(PhantomData)
}

/// A borrow of data that threads may share, which its type does not have to say.
#[doc(hidden)]
#[derive(Debug)]
pub struct SharedData<Borrow>(Borrow);

#[allow(unsafe_code)]
// SAFETY: only `IsData` makes one, so it borrows data that is `Send` and `Sync`.
unsafe impl<Borrow> Send for SharedData<Borrow> {}
#[allow(unsafe_code)]
// SAFETY: as for `Send`.
unsafe impl<Borrow> Sync for SharedData<Borrow> {}

impl<T> IsData<T> {
    #[inline(always)]
    pub fn value(self, value: &T) -> SharedData<&T> {
        SharedData(value)
    }

    #[inline(always)]
    pub fn slice(self, slice: &[T]) -> SharedData<&[T]> {
        SharedData(slice)
    }

    #[inline(always)]
    pub fn outputs(self, elements: &mut [T]) -> SharedData<&mut [T]> {
        SharedData(elements)
    }
}

impl<T> SharedData<&T> {
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn get(&self) -> T {
        // SAFETY: `T` is `Copy`.
        unsafe { core::ptr::read(self.0) }
    }
}

impl<'a, T> SharedData<&'a [T]> {
    #[inline(always)]
    pub fn get(&self) -> &'a [T] {
        self.0
    }
}

impl<'a, T> SharedData<&'a mut [T]> {
    #[inline(always)]
    pub fn split(self, at: usize) -> (Self, Self) {
        let (first, rest) = self.0.split_at_mut(at);
        (Self(first), Self(rest))
    }

    #[inline(always)]
    pub fn into_slice(self) -> &'a mut [T] {
        self.0
    }
}
