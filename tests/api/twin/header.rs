//! One declaration, sampled through `texref.cuh` and through the twin by the same method names.

use std::sync::Arc;

use test_support::probe::Argument;
use test_support::{distinct, gpu, threads};
use texref::markers::Plain;
use texref::prelude::*;

use super::cases::Dice;

texture! {
    Photo<[u8; 4], D2> {
        coords: Normalized,
        address_mode: (Wrap, Mirror),
        filter_mode: Linear,
        read_mode: Srgb,
        gather: true,
    }
    Volume<f32, D3> { address_mode: UnnormalizedBorder, border_color: -1000.0 }
    Signals<[f16; 2], D1Layered> { filter_mode: Linear }
    Terrain<i16, D2Layered> {
        coords: Normalized,
        filter_mode: Linear,
        read_mode: NormalizedFloat,
        mipmap_filter_mode: Linear,
        mipmap_level_bias: 0.3,
        max_anisotropy: 8,
    }
    Sky<[f32; 2], CubeLayered> { coords: Normalized, filter_mode: Linear, mipmap_filter_mode: Linear, max_anisotropy: 4 }
    Relief<f32, D2> { coords: Normalized, address_mode: Wrap, mipmap_filter_mode: Point, gather: true }
}

const QUERIES: usize = 1 << 16;

/// Runs a kernel of `methods.cu` at coordinates around a texture of `size`, and compares each of its results.
fn assert_same<V: Plain, const N: usize>(
    stream: &Arc<CudaStream>,
    kernel: &str,
    object: impl Argument,
    size: usize,
    twin: impl Fn([f32; 3], usize) -> [V; N],
) {
    let dice = &mut Dice(7);
    let mut query =
        || [0, 1, 2, 3].map(|word| if word < 3 { dice.coordinate(size, 1) } else { dice.below(4) as f32 });
    let queries: Vec<_> = (0..QUERIES).map(|_| query()).collect();

    let module = stream.context().load_module(include_str!("../../kernels/methods.ptx").into()).unwrap();
    let (function, input) = (module.load_function(kernel).unwrap(), stream.clone_htod(&queries).unwrap());
    let mut output = stream.alloc_zeros::<V>(QUERIES * N).unwrap();
    let mut launch = stream.launch_builder(&function);
    object.push(&mut launch).arg(&input).arg(&mut output);
    // SAFETY: these are the kernel's parameters, there is one query for each thread, and the view is of this stream.
    unsafe { launch.launch(threads(QUERIES)) }.unwrap();
    let found = stream.clone_dtoh(&output).unwrap();
    stream.synchronize().unwrap();

    let words = |values: &[V]| bytemuck::cast_slice::<V, u32>(values).to_vec();
    for (&[x, y, z, layer], gpu) in queries.iter().zip(found.chunks(N)) {
        let cpu = twin([x, y, z], layer as usize);
        assert_eq!(words(gpu), words(&cpu), "{kernel} at {:?}: GPU {gpu:?}, CPU {cpu:?}", (x, y, z, layer));
    }
}

/// The four filters, in the order of `FILTERS` in `methods.cu`, and then further values.
macro_rules! filters {
    ($twin:ident $arguments:tt, $($more:expr),*) => {[
        $twin.sample $arguments,
        $twin.sample_exact $arguments,
        $twin.sample_cubic $arguments,
        $twin.sample_catmull_rom $arguments,
        $($more),*
    ]};
}

/// The same for `GRADIENTS`.
macro_rules! gradients {
    ($twin:ident $arguments:tt) => {{
        let all = [
            $twin.sample_with_gradient $arguments,
            $twin.sample_exact_with_gradient $arguments,
            $twin.sample_cubic_with_gradient $arguments,
        ];
        let parts = all.map(|(value, gradient)| [value, gradient[0], *gradient.last().unwrap()]);
        std::array::from_fn::<_, 9, _>(|index| parts.as_flattened()[index])
    }};
}

#[test]
#[ignore = "needs a GPU"]
fn an_image() -> texref::Result<()> {
    let (stream, extent, texels) = (gpu(), [13, 7], distinct(13 * 7, 0));
    let array = CudaArray::<_, D2, Gather>::from_slice(&stream, extent, &texels)?;
    let twin = Photo::host(&texels, extent)?;
    assert_same(&stream, "photo", &Photo::object(&stream, &array)?, 2, |[x, y, _], _| {
        filters!(twin([x, y]), twin.gather::<2>([x, y]))
    });
    let object = Photo::object(&stream, &array)?;
    assert_same(&stream, "photo_gradients", &object, 2, |[x, y, _], _| gradients!(twin([x, y])));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_volume() -> texref::Result<()> {
    let (stream, extent, texels) = (gpu(), [9, 8, 7], distinct(9 * 8 * 7, 0));
    let array = CudaArray::<_, D3>::from_slice(&stream, extent, &texels)?;
    let twin = Volume::host(&texels, extent)?;
    assert_same(&stream, "volume", &Volume::object(&stream, &array)?, 8, |at, _| {
        filters!(twin(at), twin.fetch(at.map(|x| x as i32)))
    });
    let object = Volume::object(&stream, &array)?;
    assert_same(&stream, "volume_gradients", &object, 8, |at, _| gradients!(twin(at)));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn layers() -> texref::Result<()> {
    let (stream, extent, texels) = (gpu(), [100, 3], distinct(100 * 3, 0));
    let array = CudaArray::<_, D1Layered>::from_slice(&stream, extent, &texels)?;
    let twin = Signals::host(&texels, extent)?;
    assert_same(&stream, "signals", &Signals::object(&stream, &array)?, 100, |[x, ..], layer| {
        filters!(twin([x], layer), twin.fetch([x as i32], layer))
    });
    let object = Signals::object(&stream, &array)?;
    assert_same(&stream, "signals_gradients", &object, 100, |[x, ..], layer| gradients!(twin([x], layer)));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_mip_chain() -> texref::Result<()> {
    let (stream, extent) = (gpu(), [10, 6, 3]);
    let levels = [10 * 6, 5 * 3, 2, 1].map(|texels| distinct(texels * 3, texels));
    let chain = CudaMipmappedArray::<_, D2Layered>::from_levels(&stream, extent, &levels)?;
    let twin = Terrain::host_mipmapped(&levels, extent)?;
    assert_same(&stream, "terrain", &Terrain::object(&stream, &chain)?, 2, |[x, y, level], layer| {
        let with_gradients =
            twin.sample_grad([x, y], layer, [level / 8.0, x / 16.0], [y / 32.0, level / 64.0]);
        filters!(twin([x, y], layer), twin.sample_level([x, y], layer, level), with_gradients)
    });
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn gradients_on_cubes() -> texref::Result<()> {
    let (stream, extent) = (gpu(), [20, 3]);
    let levels = [20, 10, 5, 2, 1].map(|width| distinct(width * width * 6 * 3, width));
    let chain = CudaMipmappedArray::<_, CubeLayered>::from_levels(&stream, extent, &levels)?;
    let twin = Sky::host_mipmapped(&levels, extent)?;
    assert_same(&stream, "sky", &Sky::object(&stream, &chain)?, 2, |[x, y, z], layer| {
        [twin.sample_grad([x, y, z], layer, [y / 4.0, z / 8.0, x / 8.0], [z / 16.0, x / 32.0, y / 4.0])]
    });
    Ok(())
}

/// Compares gathers from a chain, with that filter between levels, bias and lower level clamp.
fn gather_from_a_chain(between: FilterMode, bias: f32, first: f32) -> texref::Result<()> {
    let (stream, extent) = (gpu(), [10, 6]);
    let levels =
        [0..60_u16, 100..115, 200..202, 300..301].map(|texels| Vec::from_iter(texels.map(f32::from)));
    let chain = CudaMipmappedArray::<_, D2, Gather>::from_levels(&stream, extent, &levels)?;
    let builder = Relief::builder().set_mipmap_filter_mode(between);
    let builder = builder.set_mipmap_level_bias(bias).set_mipmap_level_clamp(first, 3.0);
    let (twin, object) = (builder.host_mipmapped(&levels, extent)?, builder.set_mipmapped_array(&chain));
    assert_same(&stream, "relief", &object.object(&stream)?, 2, |[x, y, _], _| [twin.gather::<0>([x, y])]);
    Ok(())
}

macro_rules! gathers {
    ($($test:ident: $between:ident, $bias:literal, $first:literal;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $test() -> texref::Result<()> {
            gather_from_a_chain(FilterMode::$between, $bias, $first)
        }
    )*};
}
gathers! {
    a_gather_from_a_chain: Point, 0.0, 0.0;
    a_gather_with_a_bias: Point, 1.0, 0.0;
    a_gather_clamped_to_a_later_level: Point, 0.0, 2.0;
    a_gather_clamped_near_the_first_level: Point, 0.0, 0.25;
    a_gather_clamped_near_the_second_level: Point, 0.0, 0.75;
    a_gather_clamped_between_blended_levels: Linear, 0.0, 1.75;
}
