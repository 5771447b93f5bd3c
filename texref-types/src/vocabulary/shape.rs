//! Shapes, and how their extents map to the driver's three axes.

use core::fmt::{self, Debug, Display};

use super::address::Axes;
use crate::sealed::{Sealed, markers};

markers! {
    /// The [`Shape::Class`] of every shape but [`Buffer`].
    Arrayed;
}

/// Makes each shape's marker, its variant of [`ShapeKind`], and the facts about both.
macro_rules! shapes {
    ($(
        $(#[$doc:meta])*
        $shape:ident: [$($axis:ident),*], $rank:literal, $ptx:literal, $class:ty, $if_d2:ident, [$($extra:ident),*];
    )*) => {
        markers! { $($(#[$doc])* $shape;)* }

        /// A shape, at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ShapeKind {
            $($(#[$doc])* $shape,)*
        }

        impl ShapeKind {
            /// Every shape.
            pub const ALL: &[Self] = &[$(Self::$shape),*];

            /// Its name in a declaration, and in `texref.cuh`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$shape => stringify!($shape),)*
                }
            }

            /// The meaning of each number of an extent.
            #[inline]
            pub const fn extent_axes(self) -> &'static [Axis] {
                match self {
                    $(Self::$shape => &[$(Axis::$axis),*],)*
                }
            }

            /// The number of axes that are blended, and that shrink from one mip level to the next.
            #[inline]
            pub const fn rank(self) -> usize {
                match self {
                    $(Self::$shape => $rank,)*
                }
            }

            /// The qualifier of PTX's `tex` instruction for it.
            pub const fn ptx_geometry(self) -> &'static str {
                match self {
                    $(Self::$shape => $ptx,)*
                }
            }
        }

        $(
            #[diagnostic::do_not_recommend]
            impl Shape for $shape {
                const KIND: ShapeKind = ShapeKind::$shape;
                type Extent = [usize; ShapeKind::$shape.extent_axes().len()];
                type Position = [usize; ShapeKind::$shape.position_axes()];
                type Axes = Axes<$rank>;
                type Class = $class;
                type IfD2<Then, Else> = $if_d2;
            }
            $(#[diagnostic::do_not_recommend] impl $extra for $shape {})*
        )*
    };
}

// The one list of shapes. texref's own kernels number them in this order.
shapes! {
    /// One row. Its extent is `[width]`.
    D1: [Width], 1, "1d", Arrayed, Else, [ArrayShape];
    /// An image. Its extent is `[width, height]`.
    D2: [Width, Height], 2, "2d", Arrayed, Then, [ArrayShape];
    /// A volume. Its extent is `[width, height, depth]`.
    D3: [Width, Height, Depth], 3, "3d", Arrayed, Else, [ArrayShape];
    /// A stack of rows, never blended with each other. Its extent is `[width, layers]`.
    D1Layered: [Width, Layers], 1, "a1d", Arrayed, Else, [ArrayShape, LayeredShape];
    /// A stack of images, never blended with each other. Its extent is `[width, height, layers]`.
    D2Layered: [Width, Height, Layers], 2, "a2d", Arrayed, Else, [ArrayShape, LayeredShape];
    /// Six square faces, sampled by direction. Its extent is `[width]`.
    Cube: [Width], 2, "cube", Arrayed, Else, [ArrayShape];
    /// A stack of cubes. Its extent is `[width, layers]`, where each layer is a whole cube.
    CubeLayered: [Width, Layers], 2, "acube", Arrayed, Else, [ArrayShape, LayeredShape];
    /// Linear memory, fetched by integer index. Its extent is `[length]`.
    Buffer: [Width], 1, "1d", Buffer, Else, [];
}

/// A direction in an extent or region, as errors name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
pub type Size = [usize; 3];

impl ShapeKind {
    /// Whether a fetch takes a layer index.
    #[inline]
    pub const fn is_layered(self) -> bool {
        matches!(self.extent_axes(), [.., Axis::Layers])
    }

    /// Whether it is made of cubes.
    #[inline]
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeLayered)
    }

    /// The numbers of a [`Shape::Position`].
    const fn position_axes(self) -> usize {
        if self.is_cube() { 3 } else { self.extent_axes().len() }
    }

    /// The meaning of each number of a size: texels along x, y and z.
    pub const fn size_axes(self) -> [Axis; 3] {
        let z = match self {
            _ if self.is_cube() => Axis::Faces,
            _ if self.is_layered() => Axis::Layers,
            _ => Axis::Depth,
        };
        [Axis::Width, Axis::Height, z]
    }

    /// Spreads an extent over three axes. A face count that overflows saturates, to be refused later.
    #[doc(hidden)]
    #[inline]
    pub fn size(self, extent: &[usize]) -> Size {
        match self {
            Self::Cube => [extent[0], extent[0], 6],
            Self::CubeLayered => [extent[0], extent[0], extent[1].saturating_mul(6)],
            _ => self.spread(extent, 1),
        }
    }

    /// Spreads a position or a region's extent over three axes, with `absent` on those that the shape lacks.
    #[doc(hidden)]
    #[inline]
    pub fn spread(self, position: &[usize], absent: usize) -> Size {
        match self {
            Self::D1Layered => [position[0], absent, position[1]],
            _ => core::array::from_fn(|axis| position.get(axis).copied().unwrap_or(absent)),
        }
    }

    /// The size of a mip level.
    #[doc(hidden)]
    #[inline]
    pub fn level_size(self, base: Size, level: usize) -> Size {
        core::array::from_fn(
            |axis| if axis < self.rank() { (base[axis] >> level).max(1) } else { base[axis] },
        )
    }

    /// The number of levels down to one texel.
    #[doc(hidden)]
    pub fn full_levels(self, base: Size) -> usize {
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

/// `IfBuffer` where `S` is `Buffer`, and `IfArray` for any other shape.
pub(crate) type Pick<S, IfArray, IfBuffer> = <<S as Shape>::Class as ShapeClass>::Pick<IfArray, IfBuffer>;

/// The geometry of a texture or surface. Code that sets up a texture of any shape is bounded by [`ArrayShape`].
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

/// The extent for a size: the inverse of [`ShapeKind::size`].
pub fn extent_of<S: Shape>([width, height, z]: Size) -> S::Extent {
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
