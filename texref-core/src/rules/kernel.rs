//! Rules for the parameters and arguments of `kernels!`.

use cudarc::driver::DeviceRepr;

use crate::declaration::{Surface, Texture};
use crate::kernel::Closed;
use crate::kernel::element::Element;
use crate::kernel::signature::Kind;
use crate::typed::owned::table::TextureTable;
use crate::typed::storage::pitched::CudaPitched;

/// A type that a kernel's parameter can borrow: a declared texture, a table of one, a slice, or pitched memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared texture or a slice",
    label = "a kernel cannot read this",
    note = "name a `texture!` declaration, `[T]` for a device slice, or `CudaPitched<T>`; a surface is always \
            borrowed as `&mut`"
)]
pub trait SharedParameter {
    #[doc(hidden)]
    const KIND: Closed<Kind>;
}

#[diagnostic::do_not_recommend]
impl<D: Texture> SharedParameter for D {
    const KIND: Closed<Kind> = Closed(Kind::Texture(D::SIGNATURE));
}

#[diagnostic::do_not_recommend]
impl<D: Texture> SharedParameter for TextureTable<D> {
    const KIND: Closed<Kind> = Closed(Kind::Table(D::SIGNATURE));
}

#[diagnostic::do_not_recommend]
impl<T> SharedParameter for [T] {
    const KIND: Closed<Kind> = Closed(Kind::Pointer(Element::of::<T>()));
}

#[diagnostic::do_not_recommend]
impl<T> SharedParameter for CudaPitched<T> {
    const KIND: Closed<Kind> = Closed(Kind::Pitched { texel: Element::of::<T>(), writes: false });
}

/// A type that a kernel's parameter can borrow exclusively: a declared surface, a slice, or pitched memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared surface or a slice",
    label = "a kernel cannot write this",
    note = "name a `surface!` declaration, `[T]` for a device slice, or `CudaPitched<T>`; a texture is always \
            borrowed as `&`"
)]
pub trait ExclusiveParameter {
    #[doc(hidden)]
    const KIND: Closed<Kind>;
}

#[diagnostic::do_not_recommend]
impl<D: Surface> ExclusiveParameter for D {
    const KIND: Closed<Kind> = Closed(Kind::Surface(D::SIGNATURE));
}

#[diagnostic::do_not_recommend]
impl<T> ExclusiveParameter for [T] {
    const KIND: Closed<Kind> = Closed(Kind::Pointer(Element::of::<T>()));
}

#[diagnostic::do_not_recommend]
impl<T> ExclusiveParameter for CudaPitched<T> {
    const KIND: Closed<Kind> = Closed(Kind::Pitched { texel: Element::of::<T>(), writes: true });
}

/// A type that a kernel takes by value.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}` by value",
    label = "not plain data",
    note = "borrow a texture as `&Name`, a surface as `&mut Name`, and device memory as `&[T]` or `&mut [T]`; for a \
            `#[repr(C)]` struct, implement cudarc's `DeviceRepr`"
)]
pub trait KernelValue: DeviceRepr {}
#[diagnostic::do_not_recommend]
impl<T: DeviceRepr> KernelValue for T {}

/// An object has the type of its declaration's objects.
pub trait SameObject<Declared> {
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}
#[diagnostic::do_not_recommend]
impl<T> SameObject<T> for T {
    const CLOSED: Closed<()> = Closed(());
}
