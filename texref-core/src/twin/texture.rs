//! [`HostTexture`]. Its fetches share a module with it, because errors would otherwise spell out each one's path.

#[cfg(any(feature = "image", feature = "ndarray"))]
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use texref_types::filters::with_gradient;
use texref_types::lanes::value;
use texref_types::rules::{HasChannel, IsGathered, IsMipmapped};
use texref_types::*;

use super::batch;
use super::unit::fetches::Query;
use super::unit::gradient::Gradients;
use super::unit::state::TextureUnit;
use crate::error::Result;

/// A texture in host memory, sampled on the CPU with the arithmetic of the GPU's texture unit.
///
/// `host` and `host_mipmapped` make one from a declaration or a builder. It needs no GPU and no driver. A fetch
/// returns a `Value`. `Mipmaps` and `Gather` say whether it has mip levels and may be gathered from.
///
/// Its methods have the names that a kernel uses. They accept any coordinates, NaN and infinities included, and
/// answer as the hardware does.
///
/// ```
/// # use texref_core::*;
/// let ramp = TextureBuilder::<f32, D2>::new().set_filter_mode(Linear).host(&[0.0, 1.0], [2, 1])?;
/// assert_eq!(ramp.sample([1.0, 0.5]), 0.5);
/// // Weights have eight bits, so this is not 0.1.
/// assert_eq!(ramp.sample([0.6, 0.5]), 26.0 / 256.0);
/// # Ok::<(), Error>(())
/// ```
pub struct HostTexture<'a, Value, Shape, Mipmaps = NoMipmaps, Gather = Unset> {
    pub(crate) unit: TextureUnit<'a>,
    marker: PhantomData<(Value, Shape, Mipmaps, Gather)>,
}

impl<'a, V, S: Shape, L, G> HostTexture<'a, V, S, L, G> {
    /// The descriptor must be the one that the type parameters name.
    pub(crate) fn new<T: Pod>(
        descriptor: Descriptor,
        levels: impl IntoIterator<Item = &'a (impl AsRef<[T]> + ?Sized + 'a)>,
        extent: S::Extent,
    ) -> Result<Self> {
        let levels = levels.into_iter().map(|texels| bytemuck::cast_slice(texels.as_ref()).into()).collect();
        Ok(Self {
            unit: TextureUnit::new(descriptor, S::KIND.size(extent.as_ref()), levels)?,
            marker: PhantomData,
        })
    }

    /// A twin of one level, which borrows the texels if they are borrowed.
    #[cfg(any(feature = "image", feature = "ndarray"))]
    pub(super) fn from_cow<T: Pod>(
        descriptor: Descriptor,
        texels: Cow<'a, [T]>,
        extent: S::Extent,
    ) -> Result<Self> {
        match texels {
            Cow::Borrowed(texels) => Self::new(descriptor, [texels], extent),
            Cow::Owned(texels) => Ok(HostTexture::new::<T>(descriptor, [&texels], extent)?.into_owned()),
        }
    }

    /// The extent of the first level, in texels.
    pub fn extent(&self) -> S::Extent {
        extent_of::<S>(self.unit.size)
    }

    /// The number of mip levels: 1 without mipmaps.
    pub fn level_count(&self) -> usize {
        self.unit.level_count()
    }

    /// The format, shape and sampler state, as the driver would be given them.
    pub fn descriptor(&self) -> &Descriptor {
        &self.unit.descriptor
    }

    /// Copies the texels, so that the texture no longer borrows them.
    pub fn into_owned(self) -> HostTexture<'static, V, S, L, G> {
        HostTexture { unit: self.unit.into_owned(), marker: PhantomData }
    }
}

impl<V, S, L, G> Clone for HostTexture<'_, V, S, L, G> {
    fn clone(&self) -> Self {
        Self { unit: self.unit.clone(), marker: PhantomData }
    }
}

impl<V, S: Shape, L, G> fmt::Debug for HostTexture<'_, V, S, L, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostTexture")
            .field("extent", &self.extent())
            .field("levels", &self.level_count())
            .field("descriptor", self.descriptor())
            .finish()
    }
}

/// Coordinates, with their layer if the shape has layers.
trait Place: Copy + Sync {
    fn query(self) -> Query;

    #[inline]
    fn at_level(self, level: f32) -> Query {
        Query { level, ..self.query() }
    }

    #[inline]
    fn with_gradients<const N: usize>(self, dx: [f32; N], dy: [f32; N]) -> (Query, Gradients) {
        (self.query(), [dx.query().coords, dy.query().coords])
    }
}

impl<const N: usize> Place for [f32; N] {
    #[inline]
    fn query(self) -> Query {
        Query::new(&self, 0)
    }
}

impl<const N: usize> Place for ([f32; N], usize) {
    #[inline]
    fn query(self) -> Query {
        Query::new(&self.0, self.1)
    }
}

/// The fetches of every array shape. Their arguments differ by shape, so each has an impl of its own.
macro_rules! sampling {
    ($($shape:ident: $axes:literal $(, $layer:ident: $index:ty)?;)*) => {$(
        #[allow(unused_parens, reason = "they make a pair where the shape has layers")]
        impl<V: Plain, L, G> HostTexture<'_, V, $shape, L, G> {
            /// The filtered value at `coords`, which for a cube are a direction. A layer past the last is the last.
            ///
            /// A mipmapped texture reads the first level that its level clamp allows.
            pub fn sample(&self, coords: [f32; $axes] $(, $layer: $index)?) -> V {
                value(self.unit.sample((coords $(, $layer)?).query()))
            }

            /// Like `sample`, at a level of detail. The bias and the level clamp apply to it.
            pub fn sample_level(&self, coords: [f32; $axes] $(, $layer: $index)?, level: f32) -> V
            where
                L: IsMipmapped,
            {
                value(self.unit.sample((coords $(, $layer)?).at_level(level)))
            }

            /// Like `sample`, at the level of detail that two gradients give: how far `coords` move from one pixel
            /// to the next along x, and along y. Under `max_anisotropy` it blends several samples along the longer.
            pub fn sample_grad(&self, coords: [f32; $axes] $(, $layer: $index)?, dx: [f32; $axes], dy: [f32; $axes]) -> V
            where
                L: IsMipmapped,
            {
                let (query, gradients) = (coords $(, $layer)?).with_gradients(dx, dy);
                value(self.unit.sample_grad(query, gradients))
            }

            /// Fills `values` with the `sample` at each of `points`, using vector instructions. With the `rayon`
            /// feature, a long batch is spread over the current thread pool.
            ///
            /// # Errors
            ///
            /// If the two slices differ in length.
            pub fn sample_into(&self, points: &[([f32; $axes] $(, $index)?)], values: &mut [V]) -> Result<()> {
                batch::sample(&self.unit, points, values, Place::query)
            }

            /// Like `sample_into`, with a level of detail after each point.
            ///
            /// # Errors
            ///
            /// If the two slices differ in length.
            pub fn sample_level_into(&self, points: &[([f32; $axes], $($index,)? f32)], values: &mut [V]) -> Result<()>
            where
                L: IsMipmapped,
            {
                let query = |(coords, $($layer,)? level): ([f32; $axes], $($index,)? f32)| {
                    (coords $(, $layer)?).at_level(level)
                };
                batch::sample(&self.unit, points, values, query)
            }

            /// Like `sample_into`, with the two gradients of `sample_grad` after each point.
            ///
            /// # Errors
            ///
            /// If the two slices differ in length.
            pub fn sample_grad_into(
                &self,
                points: &[([f32; $axes], $($index,)? [f32; $axes], [f32; $axes])],
                values: &mut [V],
            ) -> Result<()>
            where
                L: IsMipmapped,
            {
                batch::sample_grad(&self.unit, points, values, |(coords, $($layer,)? dx, dy)| {
                    (coords $(, $layer)?).with_gradients(dx, dy)
                })
            }
        }
    )*};
}
sampling! {
    D1: 1;
    D2: 2;
    D3: 3;
    Cube: 3;
    D1Layered: 1, layer: usize;
    D2Layered: 2, layer: usize;
    CubeLayered: 3, layer: usize;
}

/// The fetches of the shapes that have no faces.
macro_rules! grids {
    ($($shape:ident: $axes:literal $(, $layer:ident)?;)*) => {$(
        #[allow(unused_parens, reason = "they make a pair where the shape has layers")]
        impl<V: Plain, L, G> HostTexture<'_, V, $shape, L, G> {
            /// One texel, whatever the filter and the kind of coordinates. Address modes apply.
            pub fn fetch(&self, indices: [i32; $axes] $(, $layer: usize)?) -> V {
                value(self.unit.texel(&indices, 0 $(+ $layer)?))
            }

            /// Linear interpolation with float weights, where the hardware's have 8 bits.
            pub fn sample_exact(&self, coords: [f32; $axes] $(, $layer: usize)?) -> V
            where
                V: ReadsFloats,
            {
                value(self.unit.sample_exact((coords $(, $layer)?).query()))
            }

            /// The cubic B-spline, which smooths. Under a `Linear` filter it is made of two fetches an axis, and
            /// has their 8-bit weights; under `Point`, of four.
            pub fn sample_cubic(&self, coords: [f32; $axes] $(, $layer: usize)?) -> V
            where
                V: ReadsFloats,
            {
                value(self.unit.sample_cubic((coords $(, $layer)?).query()))
            }

            /// The Catmull-Rom spline, which passes through the texels and may overshoot them.
            pub fn sample_catmull_rom(&self, coords: [f32; $axes] $(, $layer: usize)?) -> V
            where
                V: ReadsFloats,
            {
                value(self.unit.sample_catmull_rom((coords $(, $layer)?).query()))
            }

            /// The linear sample, and its change for each unit of each coordinate. Under `Linear` it takes one more fetch
            /// an axis, and has the hardware's 8-bit weights. Under `Point` it is `sample_exact_with_gradient`.
            pub fn sample_with_gradient(&self, coords: [f32; $axes] $(, $layer: usize)?) -> (V, [V; $axes])
            where
                V: ReadsFloats,
            {
                with_gradient(self.unit.sample_with_gradient((coords $(, $layer)?).query()))
            }

            /// `sample_exact`, and its change for each unit of each coordinate.
            pub fn sample_exact_with_gradient(&self, coords: [f32; $axes] $(, $layer: usize)?) -> (V, [V; $axes])
            where
                V: ReadsFloats,
            {
                with_gradient(self.unit.sample_exact_with_gradient((coords $(, $layer)?).query()))
            }

            /// `sample_cubic`, and its change for each unit of each coordinate.
            pub fn sample_cubic_with_gradient(&self, coords: [f32; $axes] $(, $layer: usize)?) -> (V, [V; $axes])
            where
                V: ReadsFloats,
            {
                with_gradient(self.unit.sample_cubic_with_gradient((coords $(, $layer)?).query()))
            }
        }
    )*};
}
grids! {
    D1: 1;
    D2: 2;
    D3: 3;
    D1Layered: 1, layer;
    D2Layered: 2, layer;
}

impl<V: Plain, L, G> HostTexture<'_, V, Buffer, L, G> {
    /// The texel at `index`, or zero past the end.
    pub fn fetch(&self, index: usize) -> V {
        value(self.unit.fetch(index))
    }
}

impl<V: Texel, L, G> HostTexture<'_, V, D2, L, G> {
    /// One channel of the four texels that a linear sample blends: (x0, y1), (x1, y1), (x1, y0), (x0, y0).
    pub fn gather<const CHANNEL: usize>(&self, coords: [f32; 2]) -> [V::Scalar; 4]
    where
        V: HasChannel<CHANNEL>,
        G: IsGathered,
    {
        self.unit.gather(coords.query(), CHANNEL).map(|word| value([word; 4]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TextureBuilder;

    #[test]
    fn a_fetch_never_blends_along_a_long_normalized_axis() {
        let stripes: Vec<_> = (0..8191).map(|index| (index % 2) as f32).collect();
        let normalized = TextureBuilder::<f32, D1>::new().set_coords(Normalized);
        let error = |filter: FilterMode, width: usize| {
            let twin = normalized.set_filter_mode(filter).host(&stripes[..width], [width]).unwrap();
            (0..width).map(|x| (twin.fetch([x as i32]) - stripes[x]).abs()).fold(0.0, f32::max)
        };
        let linear = [3924, 3925, 4096, 8191].map(|width| error(FilterMode::Linear, width));
        assert_eq!(linear, [0.0; 4]);
        assert_eq!(error(FilterMode::Point, 8191), 0.0);
    }
}
