//! What references can and cannot do.

use super::holds;
use crate::sealed::Sealed;
use crate::typed::view::texture_ref::Created;
use crate::vocabulary::Unset;

/// The state of `seamless` that a reference supports.
#[diagnostic::on_unimplemented(
    message = "a texture reference cannot be `seamless`",
    label = "only texture objects blend across a cube's faces",
    note = "finish with `object` instead of `bind`, or remove `seamless`"
)]
pub trait WorksOnReference: Sealed {}

/// The reference is the program's to destroy.
#[diagnostic::on_unimplemented(
    message = "a module's texture reference cannot be destroyed",
    label = "it belongs to the module, and goes when that is unloaded",
    note = "drop the `TextureRef` to give up its ownership"
)]
pub trait Destroyable: Sealed {}

/// Never holds: it words the error for launching with a created reference.
#[diagnostic::on_unimplemented(
    message = "no kernel can see a reference made by `TextureRef::create`",
    label = "the kernel would read its module's own, unbound reference",
    note = "bind the module's reference, from `TextureRef::from_function`, or pass a texture object"
)]
pub trait SeenByKernels: Sealed {}

/// Never holds: it words the error for launching with storage.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take an array directly",
    label = "an array has no address",
    note = "pass a view of it, such as `Photo::object(&stream, &array)?`, or launch through `kernels!`"
)]
pub trait HasAddress: Sealed {}

holds! {
    Unset: WorksOnReference;
    Created: Destroyable;
}
