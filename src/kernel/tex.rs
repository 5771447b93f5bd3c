//! A texture, as a kernel samples it. Its methods are written once, over the GPU's texture unit or the twin.

use core::fmt;
use core::marker::PhantomData;

#[cfg(not(texref_gpu))]
pub(super) use texref_core::element::expansion::Unit;
use texref_types::device::TexelIndex;
use texref_types::filters::{Lattice, with_gradient};
#[cfg(texref_gpu)]
pub(super) use texref_types::gpu::Unit;
use texref_types::lanes::{Coordinates, Values, result_words, value};
use texref_types::rules::*;
use texref_types::taps::{CATMULL_ROM, PAIRED_SPLINE, Profile, SPLINE, TENT};
use texref_types::*;

type Levels<D> = <<D as DeclaredTexture>::Mipmaps as MipmapFilter>::Levels;

/// A texture of a `texture!` declaration, as a kernel's parameter: `photo: Tex<Photo>`.
///
/// A launch takes [storage or an object](crate::launch::Input) for it, and `on_cpu` a [twin](crate::HostOf). A fetch
/// returns the declaration's [value](crate::ValueOf). The methods take any coordinates, NaN and infinities included. A
/// layer that is negative or past the last is the last.
///
/// | Shape | Coordinates | Indices of `fetch` |
/// |---|---|---|
/// | `Buffer` | none | `i` |
/// | `D1`, `D2`, `D3` | `[x]`; `[x, y]`; `[x, y, z]` | `[i]`; `[i, j]`; `[i, j, k]` |
/// | `D1Layered`, `D2Layered` | `[x], layer`; `[x, y], layer` | `[i], layer`; `[i, j], layer` |
/// | `Cube`, `CubeLayered` | a direction `[x, y, z]`; then `layer` | none |
#[repr(transparent)]
pub struct Tex<'a, Declaration, Shape = <Declaration as DeclaredTexture>::Shape> {
    pub(super) unit: Unit<'a, Declaration>,
    shape: PhantomData<fn() -> Shape>,
}

impl<'a, D: DeclaredTexture, S> Tex<'a, D, S> {
    const SIGNATURE: TextureSignature = OptionValues::<D>::SIGNATURE;

    #[doc(hidden)]
    #[inline(always)]
    pub fn new(unit: Unit<'a, D>) -> Self {
        Self { unit, shape: PhantomData }
    }

    #[cfg(not(texref_gpu))]
    #[doc(hidden)]
    pub fn of_twin(twin: &'a texref_core::HostOf<'a, D>) -> texref_core::Result<Self> {
        Unit::new(twin).map(Self::new)
    }

    /// The number of mip levels: 1 without mipmaps.
    #[inline(always)]
    pub fn level_count(&self) -> u32 {
        if Self::SIGNATURE.mipmapped { self.unit.level_count() } else { 1 }
    }

    #[inline(always)]
    fn extent_at<const N: usize>(&self, level: i32) -> [u32; N] {
        let ([width, height, z], shape) = (self.unit.size(), Self::SIGNATURE.shape);
        let shrunk = |length: u32| if level > 0 { (length >> level.min(31)).max(1) } else { length };
        core::array::from_fn(|axis| match shape.extent_axes()[axis] {
            Axis::Width => shrunk(width),
            Axis::Height => shrunk(height),
            Axis::Depth => shrunk(z),
            _ if shape.is_cube() => z / 6,
            _ => z,
        })
    }

    #[inline(always)]
    fn lattice(&self) -> Lattice {
        let TextureSignature { shape, coords, .. } = Self::SIGNATURE;
        Lattice {
            size: self.unit.size(),
            rank: shape.rank(),
            is_normalized: matches!(coords, CoordMode::Normalized),
        }
    }

    /// An object may have `Point` where its declaration has `Linear`.
    #[inline(always)]
    fn blends(&self) -> bool {
        matches!(Self::SIGNATURE.filter, FilterMode::Linear) && self.unit.blends()
    }

    #[inline(always)]
    fn sampler(&self, layer: u32) -> impl Fn(&Coordinates<1>) -> Values<1> {
        #[inline(always)]
        move |&[[x], [y], [z]]| bytemuck::must_cast(self.unit.sample([x, y, z], layer))
    }

    #[inline(always)]
    fn filter<const N: usize>(&self, profile: Profile<N>, coords: &[f32], layer: u32) -> DeclaredValue<D> {
        value(result_words(self.lattice().filter(profile, &lone(coords), &self.sampler(layer))))
    }

    #[inline(always)]
    fn filter_with_gradient<const N: usize, const AXES: usize>(
        &self,
        profile: Profile<N>,
        coords: &[f32; AXES],
        layer: u32,
    ) -> (DeclaredValue<D>, [DeclaredValue<D>; AXES]) {
        with_gradient(self.lattice().filter_with_gradient(profile, &lone(coords), &self.sampler(layer)))
    }
}

#[inline(always)]
fn lone(coords: &[f32]) -> Coordinates<1> {
    bytemuck::must_cast(padded(coords))
}

#[inline(always)]
fn padded(coords: &[f32]) -> [f32; 3] {
    let along = |axis: usize| coords.get(axis).copied().unwrap_or(0.0);
    [along(0), along(1), along(2)]
}

/// The methods of every shape. Their arguments differ by shape, so each has an impl of its own. All of them have every
/// method, so that a bound refuses a call, with the reason.
macro_rules! methods {
    ($($shape:ident: $axes:literal, $extent:literal $(, $layer:ident)?;)*) => {$(
        impl<D: DeclaredTexture> Tex<'_, D, $shape> {
            /// The extent of the first level, as its storage was given it. That of a `Buffer` is its length.
            #[inline(always)]
            pub fn extent(&self) -> [u32; $extent] {
                self.extent_at(0)
            }

            /// The extent of a level. A negative one is the first, and far past the last an axis has 1 texel.
            #[inline(always)]
            pub fn level_extent(&self, level: impl TexelIndex) -> [u32; $extent]
            where
                Levels<D>: IsMipmapped,
            {
                self.extent_at(level.nearest())
            }

            /// The value at `coords`, filtered as declared.
            #[inline(always)]
            pub fn sample(&self, coords: [f32; $axes] $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasCoords,
            {
                value(self.unit.sample(padded(&coords), layer!($($layer)?)))
            }

            /// Like `sample`, at a level of detail. The bias and the level clamp apply to it.
            #[inline(always)]
            pub fn sample_level(&self, coords: [f32; $axes] $(, $layer: impl TexelIndex)?, level: f32) -> DeclaredValue<D>
            where
                Levels<D>: IsMipmapped,
            {
                value(self.unit.sample_level(padded(&coords), layer!($($layer)?), level))
            }

            /// Like `sample`, at the level of detail that two gradients give: how far `coords` move from one pixel
            /// to the next along x, and along y.
            #[inline(always)]
            pub fn sample_grad(
                &self,
                coords: [f32; $axes],
                $($layer: impl TexelIndex,)?
                dx: [f32; $axes],
                dy: [f32; $axes],
            ) -> DeclaredValue<D>
            where
                Levels<D>: IsMipmapped,
            {
                value(self.unit.sample_grad(padded(&coords), layer!($($layer)?), [padded(&dx), padded(&dy)]))
            }

            /// One channel of the four texels that a linear sample blends: (x0, y1), (x1, y1), (x1, y0), (x0, y0).
            #[inline(always)]
            pub fn gather<const CHANNEL: usize>(&self, coords: [f32; $axes]) -> [<DeclaredValue<D> as Texel>::Scalar; 4]
            where
                D::Gather: IsGathered,
                DeclaredValue<D>: Texel + HasChannel<CHANNEL>,
            {
                let [x, y, _] = padded(&coords);
                self.unit.gather([x, y], CHANNEL).map(|word| value([word; 4]))
            }

            /// Linear interpolation with float weights, where the hardware's have 8 bits. It makes 2 fetches an axis.
            #[inline(always)]
            pub fn sample_exact(&self, coords: [f32; $axes] $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                self.filter(TENT, &coords, layer!($($layer)?))
            }

            /// The cubic B-spline, which smooths. It makes 2 fetches an axis under `Linear`, and 4 under `Point`.
            #[inline(always)]
            pub fn sample_cubic(&self, coords: [f32; $axes] $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                if self.blends() {
                    self.filter(PAIRED_SPLINE, &coords, layer!($($layer)?))
                } else {
                    self.filter(SPLINE, &coords, layer!($($layer)?))
                }
            }

            /// The Catmull-Rom spline, which passes through the texels and may overshoot them. It makes 4 fetches an
            /// axis.
            #[inline(always)]
            pub fn sample_catmull_rom(&self, coords: [f32; $axes] $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                self.filter(CATMULL_ROM, &coords, layer!($($layer)?))
            }

            /// The linear sample, and its change for each unit of each coordinate. Under `Linear` it takes one more fetch
            /// an axis, and has the hardware's 8-bit weights. Under `Point` it is `sample_exact_with_gradient`.
            #[inline(always)]
            pub fn sample_with_gradient(
                &self,
                coords: [f32; $axes],
                $($layer: impl TexelIndex,)?
            ) -> (DeclaredValue<D>, [DeclaredValue<D>; $axes])
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                if self.blends() {
                    let samples = self.lattice().sample_with_gradient(&lone(&coords), &self.sampler(layer!($($layer)?)));
                    with_gradient(samples)
                } else {
                    self.filter_with_gradient(TENT, &coords, layer!($($layer)?))
                }
            }

            /// `sample_exact`, and its change for each unit of each coordinate.
            #[inline(always)]
            pub fn sample_exact_with_gradient(
                &self,
                coords: [f32; $axes],
                $($layer: impl TexelIndex,)?
            ) -> (DeclaredValue<D>, [DeclaredValue<D>; $axes])
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                self.filter_with_gradient(TENT, &coords, layer!($($layer)?))
            }

            /// `sample_cubic`, and its change for each unit of each coordinate.
            #[inline(always)]
            pub fn sample_cubic_with_gradient(
                &self,
                coords: [f32; $axes],
                $($layer: impl TexelIndex,)?
            ) -> (DeclaredValue<D>, [DeclaredValue<D>; $axes])
            where
                D::Shape: HasCoords + HasNoFaces,
                DeclaredValue<D>: ReadsFloats,
            {
                if self.blends() {
                    self.filter_with_gradient(PAIRED_SPLINE, &coords, layer!($($layer)?))
                } else {
                    self.filter_with_gradient(SPLINE, &coords, layer!($($layer)?))
                }
            }
        }
    )*};
}

/// The hardware takes a negative layer for one past the last.
macro_rules! layer {
    () => {
        0
    };
    ($layer:ident) => {
        $layer.nearest().cast_unsigned()
    };
}

methods! {
    D1: 1, 1;
    D2: 2, 2;
    D3: 3, 3;
    D1Layered: 1, 2, layer;
    D2Layered: 2, 3, layer;
    Cube: 3, 1;
    CubeLayered: 3, 2, layer;
    Buffer: 1, 1;
}

macro_rules! fetches {
    ($($shape:ident: $axes:literal $(, $layer:ident)?;)*) => {$(
        impl<D: DeclaredTexture> Tex<'_, D, $shape> {
            /// One texel. Outside the texture, the address modes apply.
            #[inline(always)]
            pub fn fetch<I: TexelIndex>(&self, indices: [I; $axes] $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasNoFaces,
                D::Filter: FetchesUnder<D::Coords>,
            {
                value(self.unit.sample(self.lattice().centre(&indices.map(I::nearest)), layer!($($layer)?)))
            }
        }
    )*};
}
fetches! {
    D1: 1;
    D2: 2;
    D3: 3;
    D1Layered: 1, layer;
    D2Layered: 2, layer;
}

impl<D: DeclaredTexture> Tex<'_, D, Buffer> {
    /// The texel at `index`, or zero on either side of the slice.
    #[inline(always)]
    pub fn fetch(&self, index: impl TexelIndex) -> DeclaredValue<D> {
        value(self.unit.fetch(index.nearest()))
    }
}

macro_rules! no_fetches {
    ($($shape:ident $(, $layer:ident)?;)*) => {$(
        impl<D: DeclaredTexture> Tex<'_, D, $shape> {
            /// Never callable. It words the error.
            #[doc(hidden)]
            pub fn fetch<I>(&self, _: I $(, $layer: impl TexelIndex)?) -> DeclaredValue<D>
            where
                D::Shape: HasNoFaces,
            {
                value([0; 4])
            }
        }
    )*};
}
no_fetches! {
    Cube;
    CubeLayered, _layer;
}

impl<D, S> Clone for Tex<'_, D, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D, S> Copy for Tex<'_, D, S> {}

impl<D: DeclaredTexture, S> fmt::Debug for Tex<'_, D, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tex").field("size", &self.unit.size()).field("levels", &self.level_count()).finish()
    }
}
