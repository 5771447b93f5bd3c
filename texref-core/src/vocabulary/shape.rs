//! Shapes, and how their extents map to the driver's three axes.

use std::fmt::{self, Debug, Display};

use super::address::Axes;
use super::markers;
use crate::sealed::Sealed;

markers! {
    /// One row. Its extent is `[width]`.
    D1;
    /// An image. Its extent is `[width, height]`.
    D2;
    /// A volume. Its extent is `[width, height, depth]`.
    D3;
    /// A stack of rows, never blended with each other. Its extent is `[width, layers]`.
    D1Layered;
    /// A stack of images, never blended with each other. Its extent is `[width, height, layers]`.
    D2Layered;
    /// Six square faces, sampled by direction. Its extent is `[width]`.
    Cube;
    /// A stack of cubes. Its extent is `[width, layers]`, where each layer is a whole cube.
    CubeLayered;
    /// Linear memory, fetched by integer index. Its extent is `[length]`.
    Buffer;
    /// The [`Shape::Class`] of every shape but [`Buffer`].
    Arrayed;
}

/// A shape, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant is named for its marker")]
pub enum ShapeKind {
    D1,
    D2,
    D3,
    D1Layered,
    D2Layered,
    Cube,
    CubeLayered,
    Buffer,
}

/// A direction in an extent or region, as errors name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along x.
    Width,
    /// Along y.
    Height,
    /// Along z.
    Depth,
    /// Through the layers.
    Layers,
    /// Through the faces of one or more cubes.
    Faces,
}

impl Axis {
    /// What the axis counts.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Width | Self::Height | Self::Depth => "texels",
            Self::Layers => "layers",
            Self::Faces => "faces",
        }
    }
}

impl Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Width => "width",
            Self::Height => "height",
            Self::Depth => "depth",
            Self::Layers => "layer count",
            Self::Faces => "face count",
        })
    }
}

/// A face of a cube, in the order of storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each variant is named for its direction")]
pub enum Face {
    PositiveX,
    NegativeX,
    PositiveY,
    NegativeY,
    PositiveZ,
    NegativeZ,
}

impl Face {
    /// Every face, in the order of storage.
    pub const ALL: [Self; 6] = [
        Self::PositiveX,
        Self::NegativeX,
        Self::PositiveY,
        Self::NegativeY,
        Self::PositiveZ,
        Self::NegativeZ,
    ];
}

/// Texels along x, y and z, where z counts depth, layers or faces. Axes that a shape lacks are 1.
pub(crate) type Size = [usize; 3];

impl ShapeKind {
    /// The number of axes that are blended, and that shrink from one mip level to the next.
    #[inline]
    pub const fn rank(self) -> usize {
        match self {
            Self::D1 | Self::D1Layered | Self::Buffer => 1,
            Self::D2 | Self::D2Layered | Self::Cube | Self::CubeLayered => 2,
            Self::D3 => 3,
        }
    }

    /// Whether a fetch takes a layer index.
    pub const fn is_layered(self) -> bool {
        matches!(self, Self::D1Layered | Self::D2Layered | Self::CubeLayered)
    }

    /// Whether it is made of cubes.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeLayered)
    }

    /// The meaning of each number of an extent.
    pub const fn extent_axes(self) -> &'static [Axis] {
        match self {
            Self::D1 | Self::Cube | Self::Buffer => &[Axis::Width],
            Self::D2 => &[Axis::Width, Axis::Height],
            Self::D3 => &[Axis::Width, Axis::Height, Axis::Depth],
            Self::D1Layered | Self::CubeLayered => &[Axis::Width, Axis::Layers],
            Self::D2Layered => &[Axis::Width, Axis::Height, Axis::Layers],
        }
    }

    /// The meaning of each number of a [`Size`].
    pub(crate) const fn size_axes(self) -> [Axis; 3] {
        let z = match self {
            Self::Cube | Self::CubeLayered => Axis::Faces,
            Self::D1Layered | Self::D2Layered => Axis::Layers,
            _ => Axis::Depth,
        };
        [Axis::Width, Axis::Height, z]
    }

    /// Spreads an extent over three axes. A face count that overflows saturates, to be refused later.
    pub(crate) fn size(self, extent: &[usize]) -> Size {
        match self {
            Self::Cube => [extent[0], extent[0], 6],
            Self::CubeLayered => [extent[0], extent[0], extent[1].saturating_mul(6)],
            _ => self.spread(extent, 1),
        }
    }

    /// Spreads a position or a region's extent over three axes, with `absent` on those that the shape lacks.
    pub(crate) fn spread(self, position: &[usize], absent: usize) -> Size {
        match self {
            Self::D1Layered => [position[0], absent, position[1]],
            _ => std::array::from_fn(|axis| position.get(axis).copied().unwrap_or(absent)),
        }
    }

    /// The size of a mip level.
    #[inline]
    pub(crate) fn level_size(self, base: Size, level: usize) -> Size {
        std::array::from_fn(|axis| if axis < self.rank() { (base[axis] >> level).max(1) } else { base[axis] })
    }

    /// The number of levels down to one texel.
    pub(crate) fn full_levels(self, base: Size) -> usize {
        base[..self.rank()].iter().fold(1, |longest, &length| length.max(longest)).ilog2() as usize + 1
    }
}

/// Chooses a type by a fact about the shape, so that one mistake does not break a second rule as well.
pub trait ShapeClass: Sealed {
    /// `IfArray` or `IfBuffer`.
    type Pick<IfArray, IfBuffer>;
}
impl ShapeClass for Arrayed {
    type Pick<IfArray, IfBuffer> = IfArray;
}
impl ShapeClass for Buffer {
    type Pick<IfArray, IfBuffer> = IfBuffer;
}

/// The geometry of a texture or surface.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    note = "shapes are `D1`, `D2`, `D3`, `D1Layered`, `D2Layered`, `Cube`, `CubeLayered` and `Buffer`"
)]
pub trait Shape: Sealed + Copy + Debug + Send + Sync + 'static {
    /// The same shape, at run time.
    const KIND: ShapeKind;
    /// The extent in texels: `[usize; N]`, as each shape describes.
    type Extent: Copy + Debug + Default + PartialEq + AsRef<[usize]> + AsMut<[usize]> + Send + Sync;
    /// The place of a texel, or the extent of a region. It is like [`Self::Extent`], but for cubes it is
    /// `[x, y, face]`, where the faces of layer `n` start at `6 * n`.
    type Position: Copy + Debug + AsRef<[usize]>;
    /// The axes that have an address mode.
    type Axes;
    /// [`Buffer`] for that shape, and [`Arrayed`] for the others.
    type Class: ShapeClass;
    #[doc(hidden)]
    type IfD2<Then, Else>;
}

/// The inverse of [`ShapeKind::size`].
pub(crate) fn extent_of<S: Shape>([width, height, z]: Size) -> S::Extent {
    let mut extent = S::Extent::default();
    for (length, axis) in extent.as_mut().iter_mut().zip(S::KIND.extent_axes()) {
        *length = match axis {
            Axis::Width => width,
            Axis::Height => height,
            _ if S::KIND.is_cube() => z / 6,
            _ => z,
        };
    }
    extent
}

/// A shape that an array can have: any but [`Buffer`].
#[diagnostic::on_unimplemented(
    message = "arrays and surfaces cannot have the shape `{Self}`",
    label = "a `Buffer` is linear memory, which only textures read",
    note = "use `D1` for an array of one row, or a `CudaSlice` for linear memory"
)]
pub trait ArrayShape: Shape<Class = Arrayed> {}

/// A shape with layers.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` has no layers",
    note = "use `region` for part of it, or `face` for a face of a cube"
)]
pub trait LayeredShape: ArrayShape {}

macro_rules! shapes {
    ($($shape:ident: $extent:literal, $position:literal, $class:ty, $if_d2:ident, [$($extra:ident),*];)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Shape for $shape {
            const KIND: ShapeKind = ShapeKind::$shape;
            type Extent = [usize; $extent];
            type Position = [usize; $position];
            type Axes = Axes<{ ShapeKind::$shape.rank() }>;
            type Class = $class;
            type IfD2<Then, Else> = $if_d2;
        }
        $(#[diagnostic::do_not_recommend] impl $extra for $shape {})*
    )*};
}
shapes! {
    D1: 1, 1, Arrayed, Else, [ArrayShape];
    D2: 2, 2, Arrayed, Then, [ArrayShape];
    D3: 3, 3, Arrayed, Else, [ArrayShape];
    D1Layered: 2, 2, Arrayed, Else, [ArrayShape, LayeredShape];
    D2Layered: 3, 3, Arrayed, Else, [ArrayShape, LayeredShape];
    Cube: 1, 3, Arrayed, Else, [ArrayShape];
    CubeLayered: 2, 3, Arrayed, Else, [ArrayShape, LayeredShape];
    Buffer: 1, 1, Buffer, Else, [];
}
