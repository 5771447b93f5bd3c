//! Each method of `Tex`: on the CPU against the twin's, which has a recording of a GPU behind it, and on a GPU against
//! the CPU.

use bytemuck::Pod;
use test_kernels::sampling::*;
use test_kernels::{answers, with_probes};
use test_support::{float_formats, noise, packed_bytes, size_of_extent};
use texref::descriptor::{ShapeKind, TextureSignature};
use texref::kernel::{KernelError, download, upload};
use texref::prelude::*;
use texref::{CoordMode, Error, Result, Shape};

use super::gpu;

const ON_CPU: usize = 400;
const ON_GPU: usize = 20_000;

fn extent<S: Shape>() -> S::Extent {
    let mut extent = S::Extent::default();
    extent.as_mut().iter_mut().zip([24, 12, 5]).for_each(|(length, given)| *length = given);
    extent
}

/// Random texels for each level of the declaration.
fn levels<D: Texture<Texel: Pod>>() -> Vec<Vec<D::Texel>> {
    let TextureSignature { format, shape, mipmapped, .. } = D::SIGNATURE;
    let size = size_of_extent(shape, extent::<D::Shape>().as_ref());
    let level = |level: usize| {
        let size =
            [0, 1, 2].map(|axis| if axis < shape.rank() { (size[axis] >> level).max(1) } else { size[axis] });
        noise(packed_bytes(format, size) / format.size())
    };
    (0..if mipmapped { 4 } else { 1 }).map(level).collect()
}

/// Mostly in and around the texture, and now and then far off or no number.
fn queries<D: Texture>(count: usize) -> Vec<Query> {
    let TextureSignature { shape, coords, .. } = D::SIGNATURE;
    let number = |scale: f32| match fastrand::u8(..50) {
        0 => fastrand::choice([f32::NAN, f32::INFINITY, -1e30, 0.0, -0.0]).unwrap(),
        _ => (fastrand::f32() * 2.0 - 0.5) * scale,
    };
    let is_unit = coords == CoordMode::Normalized || shape.is_cube();
    let index = |_| if fastrand::u8(..20) == 0 { fastrand::i32(..) } else { fastrand::i32(-5..30) };
    let query = |_| Query {
        coords: [24.0, 12.0, 5.0].map(|length| number(if is_unit { 1.0 } else { length })),
        dx: [(); 3].map(|()| (fastrand::f32() - 0.5) * 0.3),
        dy: [(); 3].map(|()| (fastrand::f32() - 0.5) * 0.1),
        level: number(3.0),
        indices: [(); 3].map(index),
        layer: index(()) as u32,
    };
    (0..count).map(query).collect()
}

#[track_caller]
fn assert_answers(found: &[Answers], expected: &[Answers], queries: &[Query]) {
    assert!(expected.iter().any(|answers| *answers != expected[0]), "the queries must tell texels apart");
    let wrong: Vec<_> = (0..queries.len()).filter(|&at| found[at] != expected[at]).collect();
    if let Some(&at) = wrong.first() {
        panic!("{} differ; {:?} gave {:x?}, not {:x?}", wrong.len(), queries[at], found[at], expected[at]);
    }
}

/// Compares `on_cpu` with the twin's own methods, and gives its answers.
macro_rules! on_cpu {
    ($kernel:ident, $methods:ident, $twin:ident, $queries:ident $(, $layer:ident)?) => {{
        let mut found = vec![Answers::default(); $queries.len()];
        $kernel::on_cpu(&$twin, &$queries, &mut found)?;
        let expected = Vec::from_iter($queries.iter().map(|query| answers!($methods, $twin, query $(, $layer)?)));
        assert_answers(&found, &expected, &$queries);
        found
    }};
}

macro_rules! on_gpu {
    ($kernel:ident, $stream:ident, $kernels:ident, $storage:expr, $queries:ident, $expected:ident) => {{
        let mut found = upload(&$stream, &vec![Answers::default(); $queries.len()])?;
        $kernels.$kernel(&$stream, $storage, &upload(&$stream, &$queries)?, &mut found)?;
        assert_answers(&download(&$stream, &found)?, &$expected, &$queries);
    }};
}

macro_rules! over_levels {
    (twin, levels, $name:ident, $levels:ident) => {
        $name::host_mipmapped(&$levels, extent::<<$name as Texture>::Shape>())?
    };
    (twin, $methods:ident, $name:ident, $levels:ident) => {
        $name::host(&$levels[0], extent::<<$name as Texture>::Shape>())?
    };
    (storage, levels, $name:ident, $levels:ident, $stream:ident) => {
        <texref::storage::StorageOf<$name>>::from_levels(
            &$stream,
            extent::<<$name as Texture>::Shape>(),
            &$levels,
        )?
    };
    (storage, $methods:ident, $name:ident, $levels:ident, $stream:ident) => {
        <texref::storage::StorageOf<$name>>::from_slice(
            &$stream,
            extent::<<$name as Texture>::Shape>(),
            &$levels[0],
        )?
    };
}

macro_rules! tests {
    ($($kernel:ident $methods:ident $name:ident<$texel:ty, $shape:ident> $options:tt $($layer:ident)?;)*) => {
        mod on_the_cpu {
            use super::*;
            $(
                #[test]
                fn $kernel() -> Result<()> {
                    let (levels, queries) = (levels::<$name>(), queries::<$name>(ON_CPU));
                    let twin = over_levels!(twin, $methods, $name, levels);
                    on_cpu!($kernel, $methods, twin, queries $(, $layer)?);
                    Ok(())
                }
            )*
        }

        mod on_the_gpu {
            use super::*;
            $(
                #[test]
                #[ignore = "needs a GPU"]
                fn $kernel() -> Result<()> {
                    let ((stream, kernels), levels, queries) = (gpu(), levels::<$name>(), queries::<$name>(ON_GPU));
                    let twin = over_levels!(twin, $methods, $name, levels);
                    let expected = on_cpu!($kernel, $methods, twin, queries $(, $layer)?);
                    let storage = over_levels!(storage, $methods, $name, levels, stream);
                    on_gpu!($kernel, stream, kernels, &storage, queries, expected);
                    Ok(())
                }
            )*
        }
    };
}
with_probes!(tests);

#[test]
#[ignore = "needs a GPU"]
fn a_buffer_reads_zero_on_either_side_of_a_misaligned_slice() -> Result<()> {
    let ((stream, kernels), texels, queries) = (gpu(), noise::<[i16; 2]>(40), queries::<Weights>(ON_GPU));
    let twin = Weights::host(&texels[3..23], [20])?;
    let expected = on_cpu!(fetch_buffer, buffer, twin, queries);
    on_gpu!(fetch_buffer, stream, kernels, &stream.clone_htod(&texels)?.slice(3..23), queries, expected);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn one_kernel_reads_every_format_through_dyn() -> Result<()> {
    let ((stream, kernels), extent, queries) = (gpu(), extent::<D2>(), queries::<Material>(2000));
    let bytes = |format| noise::<u8>(packed_bytes(format, size_of_extent(ShapeKind::D2, &extent)));
    for format in float_formats() {
        println!("{format}");
        let bytes = bytes(format);
        let twin = Material::host_bytes(format, &bytes, extent)?;
        let expected = on_cpu!(gather_dyn, gather, twin, queries);
        let array = CudaArray::<Dyn<[f32; 4]>, D2, Gather>::from_bytes(&stream, format, extent, &bytes)?;
        on_gpu!(gather_dyn, stream, kernels, &array, queries, expected);
    }
    for format in [Format::of::<i8>(), Format::of::<[u16; 2]>(), Format::of::<[i32; 4]>()] {
        let bytes = bytes(format);
        let twin = Labels::host_bytes(format, &bytes, extent)?;
        let expected = on_cpu!(fetch_dyn_integers, fetch, twin, queries);
        let array = CudaArray::<Dyn<[i32; 4]>, D2>::from_bytes(&stream, format, extent, &bytes)?;
        on_gpu!(fetch_dyn_integers, stream, kernels, &array, queries, expected);
    }
    Ok(())
}

#[test]
fn a_twin_may_have_a_sampler_of_its_own() -> Result<()> {
    let (texels, queries) = (levels::<Image>().remove(0), queries::<Image>(ON_CPU));
    let own = Image::builder().set_address_mode(Mirror).set_filter_mode(Point);
    let twin = own.host(&texels, extent::<D2>())?;
    on_cpu!(filters_2d, filters, twin, queries);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn an_object_may_have_a_sampler_of_its_own() -> Result<()> {
    let ((stream, kernels), texels, queries) = (gpu(), levels::<Image>().remove(0), queries::<Image>(ON_GPU));
    let own = Image::builder().set_address_mode(Mirror).set_filter_mode(Point);
    let twin = own.host(&texels, extent::<D2>())?;
    let expected = on_cpu!(filters_2d, filters, twin, queries);
    let pitched = CudaPitched::from_slice(&stream, extent::<D2>(), &texels)?;
    on_gpu!(filters_2d, stream, kernels, &own.set_address_2d(&pitched).object(&stream)?, queries, expected);
    Ok(())
}

#[test]
fn a_twin_that_would_make_the_kernel_wrong_is_refused() -> Result<()> {
    let (texel, mut out) = ([[0_u8; 4]], [Answers::default()]);
    let in_texels = texture!(<[u8; 4], D2>).set_read_mode(NormalizedFloat).host(&texel, [1, 1])?;
    let refusal = filters_2d::on_cpu(&in_texels, &[], &mut out).unwrap_err();
    assert!(matches!(refusal, Error::Kernel(KernelError::OtherCoords { .. })), "{refusal}");
    let refusal = fetch_srgb::on_cpu(&in_texels, &[], &mut out).unwrap_err();
    assert!(matches!(refusal, Error::ReadModeMismatch { .. }), "{refusal}");
    Ok(())
}

/// From level -1 on.
const EXTENTS: [[u32; 8]; 7] = [
    [24, 12, 5, 24, 12, 24, 12, 4],
    [24, 12, 5, 24, 12, 24, 12, 4],
    [12, 6, 2, 12, 12, 12, 12, 4],
    [6, 3, 1, 6, 12, 6, 12, 4],
    [3, 1, 1, 3, 12, 3, 12, 4],
    [1, 1, 1, 1, 12, 1, 12, 4],
    [1, 1, 1, 1, 12, 1, 12, 4],
];

#[test]
fn a_twin_has_the_extents_of_its_levels() -> Result<()> {
    let (a, b, c, mut found) =
        (levels::<VolumeChain>(), levels::<RowsChain>(), levels::<Skies>(), [[0; 8]; 7]);
    let (volume, rows) =
        (over_levels!(twin, levels, VolumeChain, a), over_levels!(twin, levels, RowsChain, b));
    measure::on_cpu(&volume, &rows, &over_levels!(twin, levels, Skies, c), &mut found)?;
    assert_eq!(found, EXTENTS);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_chain_has_the_extents_of_its_levels() -> Result<()> {
    let (stream, kernels) = gpu();
    let volume = CudaMipmappedArray::<f32, D3>::zeros(&stream, extent::<D3>(), 4)?;
    let rows = CudaMipmappedArray::<[i32; 2], D1Layered>::zeros(&stream, extent::<D1Layered>(), 4)?;
    let skies = CudaMipmappedArray::<i16, CubeLayered>::zeros(&stream, extent::<CubeLayered>(), 4)?;
    let mut found = stream.alloc_zeros(7)?;
    kernels.measure(&stream, &volume, &rows, &skies, &mut found)?;
    assert_eq!(stream.clone_dtoh(&found)?, EXTENTS);
    Ok(())
}
