//! Views as arguments of cudarc's `launch_builder`.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::{DeviceRepr, LaunchArgs, PushKernelArg, ValidAsZeroBits};
use static_assertions::{assert_eq_align, assert_eq_size};

use super::object::{SurfaceObject, TextureObject};
use super::pointer::PitchedPointer;
use super::surface_ref::SurfaceBinding;
use super::texture_ref::{Created, InModule, TextureBinding};
use crate::rules::{HasAddress, SeenByKernels};
use crate::typed::owned::table::TableView;
use crate::typed::storage::array::CudaArray;
use crate::vocabulary::{Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc6h, Bc6hSigned, Bc7};

/// What a kernel receives for an object.
///
/// The driver copies as many bytes as the kernel's parameter has. So a plain `cudaTextureObject_t` or
/// `cudaSurfaceObject_t` takes the handle alone, and a type of `texref.cuh` takes all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct DeviceHandle {
    /// The `CUtexObject` or `CUsurfObject`.
    pub handle: u64,
    /// Level 0 along x, y and z, where z counts depth, layers or faces. Axes that the shape lacks are 1.
    pub extent: [u32; 3],
    /// The number of mip levels.
    pub levels: u32,
    /// The texels that a `Buffer` fetch adds to its index.
    pub offset: u32,
    /// 1 if a texture does not blend within a level, which `sample_cubic` must know. Otherwise 0.
    pub point_filter: u32,
}
assert_eq_size!(DeviceHandle, [u8; 32]);
assert_eq_align!(DeviceHandle, u64);

impl DeviceHandle {
    /// `texref::Pitched` takes the first 24 bytes: the address, the extent as two `int`s, and the pitch in 64 bits.
    #[inline]
    pub(crate) fn pitched(address: u64, extent: [usize; 2], pitch: usize) -> Self {
        let extent = bytemuck::cast(extent.map(|length| length as u32));
        bytemuck::cast([address, extent, pitch as u64, 0])
    }
}

// SAFETY: it is `repr(C)`, and made of integers.
unsafe impl DeviceRepr for DeviceHandle {}

macro_rules! plain_blocks {
    ($($block:ty),*) => {$(
        // SAFETY: it is a transparent array of bytes.
        unsafe impl DeviceRepr for $block {}
        // SAFETY: as above.
        unsafe impl ValidAsZeroBits for $block {}
    )*};
}
plain_blocks!(Bc1, Bc2, Bc3, Bc4, Bc4Signed, Bc5, Bc5Signed, Bc6h, Bc6hSigned, Bc7);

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

// SAFETY: the bound never holds. It only gives cudarc's blanket impl a message in texref's words.
unsafe impl<H: SeenByKernels> DeviceRepr for TextureBinding<'_, Created, H> {}
// SAFETY: as above.
unsafe impl<T, S: HasAddress, U> DeviceRepr for CudaArray<T, S, U> {}
