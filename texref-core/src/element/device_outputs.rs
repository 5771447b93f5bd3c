//! What a kernel writes on the GPU.

use std::marker::PhantomData;

use texref_types::device::{DeviceTarget, Reach, access_width};
use texref_types::rules::{MadeForSurface, PlacedBy, SameTexel};
use texref_types::{ArrayShape, D2, DeclaredSurface, ShapeKind, Texel, Trap};

use super::grid::{Grid, check_length};
use super::slices::span_of;
use crate::error::Result;
use crate::kernel::argument::{Output, PitchedOutput, SliceOutput};
use crate::kernel::launch::{Argument, Launch};
use crate::sys::slice::device_memory;
use crate::typed::storage::array::CudaArray;
use crate::typed::storage::linear::CudaLinear;
use crate::typed::storage::mipmapped::MipLevel;
use crate::typed::storage::pitched::CudaPitched;
use crate::typed::untracked::Untracked;
use crate::typed::view::object::SurfaceObject;

/// The surface through which an array is written.
struct Written<T, S>(PhantomData<(T, S)>);

impl<T: Texel, S: ArrayShape> DeclaredSurface for Written<T, S> {
    type Texel = T;
    type Shape = S;
    type Boundary = Trap;
}

/// A prepared output.
pub struct DeviceElements<'a, const N: usize> {
    pub argument: Argument<'a>,
    pub target: DeviceTarget,
    pub extent: [usize; N],
}

impl<'a, const N: usize> DeviceElements<'a, N> {
    /// The shape's positions have `N` numbers.
    #[inline]
    fn surface(argument: Argument<'a>, shape: ShapeKind) -> Self {
        let (size, is_layered) = (argument.device.extent, shape.is_layered() || shape.is_cube());
        let extent =
            std::array::from_fn(|axis| size[if is_layered && axis + 1 == N { 2 } else { axis }] as usize);
        let reach = if is_layered { Reach::Layers } else { Reach::Surface };
        Self {
            target: DeviceTarget { place: argument.device.handle, pitches: [0; 2], reach },
            argument,
            extent,
        }
    }

    /// The address and the pitches are aligned for `T`.
    #[inline]
    fn linear<T>(argument: Argument<'a>, extent: [usize; N], pitches: [u64; 2]) -> Self {
        let place = argument.device.handle;
        let is_aligned =
            (place | pitches[0] | pitches[1]).is_multiple_of(access_width(size_of::<T>()) as u64);
        let reach = if is_aligned { Reach::Aligned } else { Reach::Packed };
        Self { argument, target: DeviceTarget { place, pitches, reach }, extent }
    }
}

/// What a launch takes for an output `&mut T` of a kernel with `AXES` axes.
///
/// | Memory | Axes |
/// |---|---|
/// | a `LoadStore` array or mip level, or its [`SurfaceObject`] | those of its shape, where layers and faces are the last |
/// | [`CudaPitched`] | 2 |
/// | a device slice | 1 |
/// | a [`Grid`] over a device slice, or over a `&mut` of one | the grid's |
///
/// An [`Untracked`] stands for each, in a graph. Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot write elements of `{T}` at positions of `[u32; {AXES}]` to a `{Self}`",
    label = "not device memory with those elements and axes",
    note = "pass a `LoadStore` array, a level from `level_mut`, or a `CudaPitched`; a device slice has one axis, and \
            `Grid::new(&mut slice, extent)` gives it more"
)]
pub trait DeviceOutput<T, const AXES: usize> {
    #[doc(hidden)]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, AXES>>;
}

macro_rules! arrays {
    ($($array:ident),*) => {$(
        impl<T, Stored, S, U, const N: usize> DeviceOutput<T, N> for $array<Stored, S, U>
        where
            Stored: Texel + SameTexel<T>,
            S: ArrayShape + PlacedBy<N>,
            U: MadeForSurface,
        {
            #[inline]
            fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
                Ok(DeviceElements::surface(Output::<Written<Stored, S>>::argument(self, launch, 0)?, S::KIND))
            }
        }
    )*};
}
arrays!(CudaArray, MipLevel);

#[diagnostic::do_not_recommend]
impl<T: Texel, S: ArrayShape + PlacedBy<N>, const N: usize> DeviceOutput<T, N> for SurfaceObject<'_, T, S> {
    #[inline]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
        Ok(DeviceElements::surface(Output::<Written<T, S>>::argument(self, launch, 0)?, S::KIND))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Texel, S: ArrayShape + PlacedBy<N>, const N: usize> DeviceOutput<T, N>
    for Untracked<SurfaceObject<'static, T, S>>
{
    #[inline]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
        Ok(DeviceElements::surface(Output::<Written<T, S>>::argument(self, launch, 0)?, S::KIND))
    }
}

macro_rules! images {
    ($($image:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, const N: usize> DeviceOutput<T, N> for $image
        where
            D2: PlacedBy<N>,
        {
            #[inline]
            fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
                let argument = PitchedOutput::<T>::argument(self, launch, 0)?;
                let (extent, pitch) = (argument.device.extent, argument.device.pitch());
                Ok(DeviceElements::linear::<T>(argument, std::array::from_fn(|axis| extent[axis] as usize), [pitch, 0]))
            }
        }
    )*};
}
images!(CudaPitched<T>, Untracked<CudaPitched<T>>);

/// An output that has an address, unlike an array of one row.
pub trait LinearOutput {}
#[diagnostic::do_not_recommend]
impl<M: LinearOutput + ?Sized> LinearOutput for &mut M {}

macro_rules! slices {
    ($([$($generics:tt)*] $slice:ty => $element:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> DeviceOutput<$element, 1> for $slice {
            #[inline]
            fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, 1>> {
                let argument = SliceOutput::<$element>::argument(self, launch, 0)?;
                let length = span_of::<$element>(&argument)?.length as usize;
                Ok(DeviceElements::linear::<$element>(argument, [length], [0; 2]))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> LinearOutput for $slice {}
    )*};
}
device_memory!(writable: slices);
slices! {
    [T] CudaLinear<T> => T;
    [T] Untracked<[T]> => T;
}

#[diagnostic::do_not_recommend]
impl<T, M: DeviceOutput<T, N> + ?Sized, const N: usize> DeviceOutput<T, N> for &mut M {
    #[inline]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
        M::elements(self, launch)
    }
}

#[diagnostic::do_not_recommend]
impl<T, M: DeviceOutput<T, 1> + LinearOutput, const N: usize> DeviceOutput<T, N> for Grid<M, N> {
    #[inline]
    fn elements<'a>(&'a mut self, launch: &mut Launch<'a>) -> Result<DeviceElements<'a, N>> {
        let extent = self.extent();
        let slice = M::elements(self, launch)?;
        check_length(extent, slice.extent[0])?;
        // They overflow only where another axis is empty, and then nothing is launched.
        let pitch =
            |axes| extent.iter().take(axes).fold(size_of::<T>(), |bytes, &n| bytes.wrapping_mul(n)) as u64;
        Ok(DeviceElements::linear::<T>(slice.argument, extent, [pitch(1), pitch(2)]))
    }
}
