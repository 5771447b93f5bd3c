//! The maps that a resampling can have, and the data of those that have any.

use half::f16;
use texref_types::rules::kind::{Array, Pitched};
use texref_types::{D2, D3, Descriptor, Sampler, Shape, Stored};

use super::matrix::{Affine, Matrix, Perspective};
use super::rules::ResampledShape;
use crate::element::slices::span_of;
use crate::error::Result;
use crate::kernel::argument::SliceInput;
use crate::kernel::launch::{Argument, Launch};
use crate::kernel::rules::Closed;
use crate::plan::linear::Offset;
use crate::twin::texture::HostTexture;
use crate::twin::unit::state::TextureUnit;
use crate::typed::storage::traits::Storage;

/// Scales the source to the target's extent. When it shrinks, every texel counts, as in Pillow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resize {
    /// Scales each axis by itself.
    Stretch,
    /// Keeps the proportions, fills the target, and cuts equal parts off both ends of what is too long.
    Crop,
    /// Keeps the proportions, shows all of the source in the target's middle, and reads this value around it.
    Letterbox([f32; 4]),
}

/// For each pixel of the target, its position in the source: `[f32; 2]`, or for a volume `[f32; 3]`.
///
/// The list is a device slice for a launch, and a slice or a `Vec` for `on_cpu`. Layers and the images of a batch share
/// one list. A NaN is a position far before the first texel.
#[derive(Debug)]
pub struct Remap<'a, List: ?Sized>(pub &'a List);

/// For each pixel of the target, what to add to its own position to find that in the source.
///
/// The field has `[f32; 2]` or `[f16; 2]` texels, or for a volume four channels, of which the last is ignored. It is an
/// array or pitched memory for a launch, and a twin for `on_cpu`. It may have any extent: its first and last texels lie
/// on the target's first and last pixels, and it is interpolated linearly between them, with float weights.
#[derive(Debug)]
pub struct Displace<'a, Field: ?Sized>(pub &'a Field);

/// How a map's numbers count positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Positions {
    /// In texels, with the centre of texel `i` at `i + 0.5`, as everywhere in texref.
    #[default]
    Texels,
    /// In texels, with that centre at `i`, as in OpenCV and SciPy.
    Indices,
    /// From −1 at the first edge to 1 at the last, as in PyTorch without `align_corners`.
    Signed,
}

/// A map, but for its data.
#[derive(Clone, Copy, Debug)]
pub enum Geometry {
    Resize(Resize),
    Affine(Matrix),
    Perspective(Matrix),
    /// With the number of positions.
    Listed(usize),
    /// With the field's size.
    Displaced([u32; 3]),
}

/// A map of positions with those axes: `[usize; 2]` or `[usize; 3]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a map of this source's axes",
    label = "not a map for this shape",
    note = "use `Resize`, `Remap` or `Displace`; for an image, `Affine` or `Perspective`; for a volume, `Affine::of_volume`"
)]
pub trait MapOf<Point> {
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty => $point:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> MapOf<$point> for $map {
            const CLOSED: Closed<()> = Closed(());
        }
    )*};
}
maps! {
    [P] Resize => P;
    [const AXES: usize] Affine<AXES> => [usize; AXES];
    [] Perspective => [usize; 2];
    [P, L: ?Sized] Remap<'_, L> => P;
    [P, F: ?Sized] Displace<'_, F> => P;
}

/// A shape that can be resampled by that map.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` texture cannot be resampled",
    label = "only images and volumes can",
    note = "declare `D2`, `D2Layered` or `D3`; for other shapes, write a kernel"
)]
pub trait ResampledBy<Map>: ResampledShape {}
impl<S: ResampledShape, M: MapOf<S::Point>> ResampledBy<M> for S {}

/// The texel and the shape of a field of displacements along those axes.
#[diagnostic::on_unimplemented(
    message = "a field of `{Self}` cannot displace this source",
    label = "not a texel and a shape with a shift for each axis",
    note = "use `D2` with `[f32; 2]` or `[f16; 2]` for an image, and `D3` with `[f32; 4]` or `[f16; 4]` for a volume"
)]
pub trait FieldOf<Point> {
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}

macro_rules! fields {
    ($($texel:ty, $shape:ty => $axes:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl FieldOf<[usize; $axes]> for ($texel, $shape) {
            const CLOSED: Closed<()> = Closed(());
        }
    )*};
}
fields! {
    [f32; 2], D2 => 2;
    [f16; 2], D2 => 2;
    [f32; 4], D3 => 3;
    [f16; 4], D3 => 3;
}

/// Storage of one level.
pub trait FieldKind {}
impl FieldKind for Pitched {}
impl<U> FieldKind for Array<U> {}

/// Whatever a field was declared as, it is read so.
pub(super) fn as_field(mut descriptor: Descriptor) -> Descriptor {
    let read = descriptor.sampler.read;
    descriptor.sampler = Sampler::DEFAULT;
    descriptor.sampler.read = read;
    descriptor
}

/// A map whose data, if it has any, is on the GPU.
#[diagnostic::on_unimplemented(
    message = "a launch cannot read the map `{Self}`",
    label = "its data is not on the GPU, or has other axes",
    note = "`Remap` takes a device slice of `[f32; 2]`, or of `[f32; 3]` for a volume; `Displace` takes an array"
)]
pub trait DeviceMap<Point> {
    #[doc(hidden)]
    fn prepare<'a>(&'a self, launch: &mut Launch<'a>) -> Result<(Geometry, Argument<'a>)>;
}

/// A map's data on the CPU.
#[derive(Clone, Copy)]
pub struct HostData<'a> {
    pub(super) list: &'a [f32],
    pub(super) field: Option<&'a TextureUnit<'a>>,
}

/// A map whose data, if it has any, is on the CPU.
#[diagnostic::on_unimplemented(
    message = "`on_cpu` cannot read the map `{Self}`",
    label = "its data is not in host memory, or has other axes",
    note = "`Remap` takes a slice of `[f32; 2]`, or of `[f32; 3]` for a volume; `Displace` takes a twin"
)]
pub trait HostMap<Point> {
    #[doc(hidden)]
    fn prepare(&self) -> (Geometry, HostData<'_>);
}

macro_rules! without_data {
    ($([$($generics:tt)*] $map:ty => |$this:ident| $geometry:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<P, $($generics)*> DeviceMap<P> for $map {
            fn prepare<'a>(&'a self, _: &mut Launch<'a>) -> Result<(Geometry, Argument<'a>)> {
                Ok((HostMap::<P>::prepare(self).0, Argument::default()))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<P, $($generics)*> HostMap<P> for $map {
            fn prepare(&self) -> (Geometry, HostData<'_>) {
                let $this = *self;
                ($geometry, HostData { list: &[], field: None })
            }
        }
    )*};
}
without_data! {
    [] Resize => |resize| Geometry::Resize(resize);
    [const AXES: usize] Affine<AXES> => |affine| Geometry::Affine(affine.0);
    [] Perspective => |perspective| Geometry::Perspective(perspective.0);
}

#[diagnostic::do_not_recommend]
impl<L: SliceInput<[f32; N]>, const N: usize> DeviceMap<[usize; N]> for Remap<'_, L> {
    fn prepare<'a>(&'a self, launch: &mut Launch<'a>) -> Result<(Geometry, Argument<'a>)> {
        let list = self.0.argument(launch, 0)?;
        Ok((Geometry::Listed(span_of::<[f32; N]>(&list)?.length as usize), list))
    }
}

#[diagnostic::do_not_recommend]
impl<L: AsRef<[[f32; N]]> + ?Sized, const N: usize> HostMap<[usize; N]> for Remap<'_, L> {
    fn prepare(&self) -> (Geometry, HostData<'_>) {
        let list = self.0.as_ref();
        (Geometry::Listed(list.len()), HostData { list: list.as_flattened(), field: None })
    }
}

impl<P, F: Storage<Texel: Stored, Shape: Shape, Kind: FieldKind> + ?Sized> DeviceMap<P> for Displace<'_, F>
where
    (F::Texel, F::Shape): FieldOf<P>,
{
    fn prepare<'a>(&'a self, launch: &mut Launch<'a>) -> Result<(Geometry, Argument<'a>)> {
        let descriptor = as_field(Descriptor::of::<F::Texel>(F::Shape::KIND, Sampler::DEFAULT));
        let field = Argument::texture(launch, self.0.source(), &descriptor, Offset::Ignored)?;
        Ok((Geometry::Displaced(field.device.extent), field))
    }
}

impl<P, V, S, G> HostMap<P> for Displace<'_, HostTexture<'_, V, S, texref_types::NoMipmaps, G>>
where
    (V, S): FieldOf<P>,
{
    fn prepare(&self) -> (Geometry, HostData<'_>) {
        let field = &self.0.unit;
        (
            Geometry::Displaced(field.size.map(|length| length as u32)),
            HostData { list: &[], field: Some(field) },
        )
    }
}
