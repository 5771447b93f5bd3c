//! The shapes that both APIs have.

use texref::{ArrayShape, Cube, CubeLayered, D1, D2, D2Layered, D3};
use wgpu::{Extent3d, TextureDimension};

use crate::error::{Error, Result};

/// A shape that wgpu has too: any of texref's arrays but `D1Layered`.
///
/// ```compile_fail,E0277
/// fn share<S: texref_wgpu::SharedShape>() {}
/// share::<texref::D1Layered>();
/// ```
#[diagnostic::on_unimplemented(
    message = "wgpu has no texture of the shape `{Self}`",
    label = "not a shape of both APIs",
    note = "use `D1`, `D2`, `D3`, `D2Layered`, `Cube` or `CubeLayered`; for layers of one row, `D2Layered`"
)]
pub trait SharedShape: ArrayShape {
    /// To wgpu, layers and cubes are 2D too.
    #[doc(hidden)]
    const DIMENSION: TextureDimension;

    /// wgpu's size for an extent. A number that is too large saturates, for wgpu to refuse.
    #[doc(hidden)]
    fn size_of(extent: Self::Extent) -> Extent3d;

    /// The extent of a texture that has this shape.
    #[doc(hidden)]
    fn extent_of(dimension: TextureDimension, size: Extent3d) -> Result<Self::Extent>;
}

macro_rules! shapes {
    ($($shape:ident: $dimension:ident, $expected:literal, $extent:pat => $size:expr, $sized:pat => $back:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl SharedShape for $shape {
            const DIMENSION: TextureDimension = TextureDimension::$dimension;

            fn size_of($extent: Self::Extent) -> Extent3d {
                let [width, height, depth_or_array_layers] = $size.map(|n| u32::try_from(n).unwrap_or(u32::MAX));
                Extent3d { width, height, depth_or_array_layers }
            }

            fn extent_of(dimension: TextureDimension, given: Extent3d) -> Result<Self::Extent> {
                let size = [given.width, given.height, given.depth_or_array_layers];
                let $sized = size.map(|length| length as usize);
                if dimension == Self::DIMENSION && Self::size_of($back) == given {
                    Ok($back)
                } else {
                    Err(Error::OtherShape { dimension, size, shape: <Self as texref::Shape>::KIND, expected: $expected })
                }
            }
        }
    )*};
}
shapes! {
    D1: D1, "D1", [x] => [x, 1, 1], [x, ..] => [x];
    D2: D2, "D2 with one layer", [x, y] => [x, y, 1], [x, y, _] => [x, y];
    D3: D3, "D3", all => all, all => all;
    D2Layered: D2, "D2", all => all, all => all;
    Cube: D2, "D2 and square, with 6 layers", [x] => [x, x, 6], [x, ..] => [x];
    CubeLayered: D2, "D2 and square, with 6 layers for each cube",
        [x, cubes] => [x, x, cubes.saturating_mul(6)], [x, _, faces] => [x, faces / 6];
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extent_of<S: SharedShape>([width, height, depth_or_array_layers]: [u32; 3]) -> Result<S::Extent> {
        S::extent_of(TextureDimension::D2, Extent3d { width, height, depth_or_array_layers })
    }

    #[test]
    fn a_size_is_taken_only_by_the_shapes_that_have_it() {
        assert_eq!(extent_of::<D2>([5, 3, 1]), Ok([5, 3]));
        assert_eq!(extent_of::<D2Layered>([5, 3, 1]), Ok([5, 3, 1]));
        assert_eq!(extent_of::<CubeLayered>([4, 4, 18]), Ok([4, 3]));
        assert!(extent_of::<D1>([5, 1, 1]).is_err() && extent_of::<D3>([5, 3, 2]).is_err());
        assert!(extent_of::<D2>([5, 3, 2]).is_err() && extent_of::<CubeLayered>([4, 4, 7]).is_err());
        assert_eq!(
            extent_of::<Cube>([4, 5, 6]).unwrap_err().to_string(),
            "the texture is D2 of the size [4, 5, 6], but a `Cube` is D2 and square, with 6 layers; change one of them"
        );
    }
}
