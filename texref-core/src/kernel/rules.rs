//! Rules for the parameters and arguments of `kernels!`.

use cudarc::driver::DeviceRepr;
use texref_types::rules::WorksOnReference;

use super::data_type::DataType;
use super::kind::Kind;
use crate::typed::declaration::surface::Surface;
use crate::typed::declaration::texture::Texture;
use crate::typed::owned::table::TextureTable;
use crate::typed::storage::pitched::CudaPitched;

/// Closes a trait that has a constant of it, because no other crate can name this type. `Launch` closes the traits of
/// arguments in the same way, and so must not be exported either.
pub struct Closed<T>(pub(crate) T);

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
    const KIND: Closed<Kind> = Closed(Kind::Pointer(DataType::of::<T>()));
}

#[diagnostic::do_not_recommend]
impl<T> SharedParameter for CudaPitched<T> {
    const KIND: Closed<Kind> = Closed(Kind::Pitched { texel: DataType::of::<T>(), writes: false });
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
    const KIND: Closed<Kind> = Closed(Kind::Pointer(DataType::of::<T>()));
}

#[diagnostic::do_not_recommend]
impl<T> ExclusiveParameter for CudaPitched<T> {
    const KIND: Closed<Kind> = Closed(Kind::Pitched { texel: DataType::of::<T>(), writes: true });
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

/// A type that a module's variable is set from: plain data, or a slice of it for the start of an array.
#[diagnostic::on_unimplemented(
    message = "a variable cannot be set from `{Self}`",
    label = "not plain data",
    note = "use a number, an array, or `&[T]` for the start of an array; for a `#[repr(C)]` struct, implement \
            cudarc's `DeviceRepr`"
)]
pub trait VariableType {
    #[doc(hidden)]
    const KIND: Closed<Kind>;
}

#[diagnostic::do_not_recommend]
impl<T: DeviceRepr> VariableType for T {
    const KIND: Closed<Kind> = Closed(Kind::Variable { data: DataType::of::<T>(), is_slice: false });
}

#[diagnostic::do_not_recommend]
impl<T: DeviceRepr> VariableType for [T] {
    const KIND: Closed<Kind> = Closed(Kind::Variable { data: DataType::of::<T>(), is_slice: true });
}

/// An object has the type of its declaration's objects.
pub trait SameObject<Declared> {
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}
#[diagnostic::do_not_recommend]
impl<T> SameObject<T> for T {
    const CLOSED: Closed<()> = Closed(());
}

/// The kind of `&P`.
pub const fn shared_kind<P: SharedParameter + ?Sized>() -> Kind {
    P::KIND.0
}

/// The kind of `&mut P`.
pub const fn exclusive_kind<P: ExclusiveParameter + ?Sized>() -> Kind {
    P::KIND.0
}

/// The kind of `T`.
pub const fn value_kind<T: KernelValue>() -> Kind {
    Kind::Value(DataType::of::<T>())
}

/// The kind of `#[constant] T`, `#[device] T`, or a borrow of either.
pub const fn variable_kind<T: VariableType + ?Sized>() -> Kind {
    T::KIND.0
}

/// The kind of `#[reference] &D`.
pub const fn texture_reference_kind<D: Texture<Seamless: WorksOnReference>>() -> Kind {
    Kind::Texture(D::SIGNATURE)
}

/// The kind of `#[reference] &mut D`.
pub const fn surface_reference_kind<D: Surface>() -> Kind {
    Kind::Surface(D::SIGNATURE)
}
