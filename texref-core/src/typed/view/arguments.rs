//! Views as arguments of cudarc's `launch_builder`.

use cudarc::driver::{DeviceRepr, LaunchArgs, PushKernelArg};

use super::object::{SurfaceObject, TextureObject};
use super::pointer::PitchedPointer;
use super::surface_ref::SurfaceBinding;
use super::texture_ref::{Created, InModule, TextureBinding};
use crate::sealed::Sealed;
use crate::typed::owned::table::TableView;
use crate::typed::storage::array::CudaArray;

/// Makes a borrow of a view push one of its fields, or nothing.
macro_rules! arguments {
    ($([$($generics:tt)*] $view:ty => $($field:ident)?;)*) => {$(
        // SAFETY: it pushes at most one `DeviceRepr` field, which the borrow keeps in place until the launch.
        unsafe impl<'launch, 'view: 'launch, $($generics)*> PushKernelArg<$view> for LaunchArgs<'launch> {
            #[inline]
            fn arg(&mut self, _view: $view) -> &mut Self {
                self$(.arg(&_view.$field))?
            }
        }
    )*};
}
arguments! {
    [V, S, C, L, G, H] &'view TextureObject<'_, V, S, C, L, G, H> => device;
    [T, S] &'view SurfaceObject<'_, T, S> => device;
    [T, S] &'view mut SurfaceObject<'_, T, S> => device;
    [D] &'view TableView<'_, D> => device;
    [T, const WRITES: bool] &'view PitchedPointer<'_, T, WRITES> => device;
    [T, const WRITES: bool] &'view mut PitchedPointer<'_, T, WRITES> => device;
    [H] &'view TextureBinding<'_, InModule, H> =>;
    [] &'view SurfaceBinding<'_> =>;
    [] &'view mut SurfaceBinding<'_> =>;
}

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

// SAFETY: the bound never holds. It only gives cudarc's blanket impl a message in texref's words.
unsafe impl<H: SeenByKernels> DeviceRepr for TextureBinding<'_, Created, H> {}
// SAFETY: as above.
unsafe impl<T, S: HasAddress, U> DeviceRepr for CudaArray<T, S, U> {}
