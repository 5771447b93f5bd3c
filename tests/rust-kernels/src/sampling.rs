//! Kernels that call every method of a texture.

use bytemuck::{Pod, Zeroable};
use texref::prelude::*;

/// The arguments for all the methods.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Query {
    pub coords: [f32; 3],
    pub dx: [f32; 3],
    pub dy: [f32; 3],
    pub level: f32,
    pub indices: [i32; 3],
    pub layer: u32,
}

/// The bytes of each method's value, padded with zeros.
pub type Answers = [u128; 5];

#[inline(always)]
pub fn bytes<V: Pod>(value: V) -> u128 {
    let mut bytes = [0; 16];
    bytes[..size_of::<V>()].copy_from_slice(bytemuck::bytes_of(&value));
    u128::from_le_bytes(bytes)
}

#[inline(always)]
pub fn first<T: Copy, const N: usize>(all: [T; 3]) -> [T; N] {
    core::array::from_fn(|axis| all[axis])
}

/// Calls a group of methods, which a `Tex` and a twin spell alike.
#[macro_export]
macro_rules! answers {
    ($methods:ident, $texture:ident, $query:ident $(, $layer:ident)?) => {{
        #[allow(unused_imports)]
        use $crate::sampling::{bytes, first};
        let mut answers = [0; 5];
        let found = $crate::answers!(@$methods $texture, $query $(, $query.$layer as usize)?);
        answers[..found.len()].copy_from_slice(&found);
        answers
    }};
    (@sample $t:ident, $q:ident $(, $layer:expr)?) => { [bytes($t.sample(first($q.coords) $(, $layer)?))] };
    (@buffer $t:ident, $q:ident) => { [bytes($t.fetch($q.indices[0] as usize))] };
    (@fetch $t:ident, $q:ident $(, $layer:expr)?) => {
        [bytes($t.sample(first($q.coords) $(, $layer)?)), bytes($t.fetch(first($q.indices) $(, $layer)?))]
    };
    (@filters $t:ident, $q:ident $(, $layer:expr)?) => {[
        bytes($t.sample(first($q.coords) $(, $layer)?)),
        bytes($t.sample_exact(first($q.coords) $(, $layer)?)),
        bytes($t.sample_cubic(first($q.coords) $(, $layer)?)),
        bytes($t.sample_catmull_rom(first($q.coords) $(, $layer)?)),
    ]};
    (@gradients $t:ident, $q:ident $(, $layer:expr)?) => {{
        let all = [
            $t.sample_with_gradient(first($q.coords) $(, $layer)?),
            $t.sample_exact_with_gradient(first($q.coords) $(, $layer)?),
            $t.sample_cubic_with_gradient(first($q.coords) $(, $layer)?),
        ];
        all.map(|(value, gradient)| bytes(gradient) << 32 | bytes(value))
    }};
    (@levels $t:ident, $q:ident $(, $layer:expr)?) => {[
        bytes($t.sample(first($q.coords) $(, $layer)?)),
        bytes($t.sample_level(first($q.coords) $(, $layer)?, $q.level)),
        bytes($t.sample_grad(first($q.coords) $(, $layer)?, first($q.dx), first($q.dy))),
    ]};
    (@gather $t:ident, $q:ident) => {[
        bytes($t.sample(first($q.coords))),
        bytes($t.gather::<0>(first($q.coords))),
        bytes($t.gather::<1>(first($q.coords))),
        bytes($t.gather::<2>(first($q.coords))),
        bytes($t.gather::<3>(first($q.coords))),
    ]};
}

/// Gives `$callback` each kernel's name, its methods, its declaration, and `layer` if that has layers.
#[macro_export]
macro_rules! with_probes {
    ($callback:ident) => {
        $callback! {
            filters_1d filters Row<[f32; 2], D1> { filter_mode: Linear };
            filters_2d filters Image<[u8; 4], D2> { coords: Normalized, address_mode: Wrap, filter_mode: Linear, read_mode: NormalizedFloat };
            filters_3d filters Volume<i16, D3> { address_mode: UnnormalizedBorder, border_color: 0.25, filter_mode: Linear, read_mode: NormalizedFloat };
            filters_1d_layered filters Rows<f16, D1Layered> { coords: Normalized, address_mode: Mirror } layer;
            filters_2d_layered filters Images<f32, D2Layered> { filter_mode: Linear } layer;

            gradients_1d_layered gradients PointRows<f32, D1Layered> {} layer;
            gradients_2d gradients Heights<u16, D2> { coords: Normalized, filter_mode: Linear, read_mode: NormalizedFloat };

            fetch_1d fetch IntegerRow<[i8; 4], D1> { coords: Normalized, address_mode: Wrap };
            fetch_2d fetch IntegerImage<[u16; 2], D2> { address_mode: UnnormalizedBorder, border_color: [7, 9] };
            fetch_3d fetch IntegerVolume<i32, D3> { coords: Normalized, address_mode: (Mirror, Wrap, Border) };
            fetch_1d_layered fetch IntegerRows<[u32; 4], D1Layered> {} layer;
            fetch_2d_layered fetch FloatImages<[f16; 4], D2Layered> { filter_mode: Linear } layer;
            fetch_u8 fetch Bytes<u8, D2> {};
            fetch_i8 fetch SignedBytes<i8, D2> {};
            fetch_i16 fetch Shorts<[i16; 4], D2> {};
            fetch_srgb fetch Colors<[u8; 4], D2> { filter_mode: Linear, read_mode: Srgb };
            fetch_packed fetch Packed<Rgb10A2, D2> { filter_mode: Linear };
            fetch_bc4 fetch Mask<Bc4Signed, D2> { filter_mode: Linear };
            fetch_bc6h fetch Light<Bc6h, D2> { filter_mode: Linear };
            sample_cube sample IntegerCube<[u8; 2], Cube> {};

            levels_1d levels RowChain<u16, D1> { coords: Normalized, filter_mode: Linear, mipmap_filter_mode: Linear, read_mode: NormalizedFloat };
            levels_2d levels BlockChain<Bc7, D2> { coords: Normalized, address_mode: Wrap, filter_mode: Linear, mipmap_filter_mode: Linear, max_anisotropy: 8 };
            levels_3d levels VolumeChain<f32, D3> { coords: Normalized, filter_mode: Linear, mipmap_filter_mode: Linear, mipmap_level_bias: 0.5 };
            levels_1d_layered levels RowsChain<[i32; 2], D1Layered> { coords: Normalized, mipmap_filter_mode: Point } layer;
            levels_2d_layered levels ImagesChain<[f16; 2], D2Layered> { coords: Normalized, filter_mode: Linear, mipmap_filter_mode: Point } layer;
            levels_cube levels Sky<[u8; 4], Cube> { coords: Normalized, filter_mode: Linear, mipmap_filter_mode: Linear, read_mode: Srgb, seamless: true };
            levels_cube_layered levels Skies<i16, CubeLayered> { coords: Normalized, mipmap_filter_mode: Point } layer;

            gather_floats gather Gathered<[u8; 4], D2> { filter_mode: Linear, read_mode: NormalizedFloat, gather: true };
            gather_integers gather GatheredIntegers<[i16; 4], D2> { gather: true };
        }
    };
}

macro_rules! probes {
    ($($kernel:ident $methods:ident $name:ident<$texel:ty, $shape:ident> $options:tt $($layer:ident)?;)*) => {$(
        texture! { pub $name<$texel, $shape> $options }

        #[texref::kernel]
        pub fn $kernel(index: u32, texture: Tex<$name>, queries: &[Query], out: &mut Answers) {
            let query = &queries[index as usize];
            *out = answers!($methods, texture, query $(, $layer)?);
        }
    )*};
}
with_probes!(probes);
probes! {
    fetch_buffer buffer Weights<[i16; 2], Buffer> {};
    gather_dyn gather Material<Dyn<[f32; 4]>, D2> { filter_mode: Linear, gather: true };
    fetch_dyn_integers fetch Labels<Dyn<[i32; 4]>, D2> {};
}

/// The extents of each level, and the number of levels.
#[texref::kernel]
pub fn measure(
    level: u32,
    volume: Tex<VolumeChain>,
    rows: Tex<RowsChain>,
    skies: Tex<Skies>,
    out: &mut [u32; 8],
) {
    let level = level as i32 - 1;
    let ([x, y, z], [width, layers], [side, cubes]) =
        (volume.level_extent(level), rows.level_extent(level), skies.level_extent(level));
    *out = [x, y, z, width, layers, side, cubes, volume.level_count()];
}
