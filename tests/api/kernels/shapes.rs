//! Every shape: through `legacy.cuh`, and through `texref.cuh` as an object and as a reference.

use test_support::{blocks, distinct, gpu};
use texref::prelude::*;

/// Tests one shape. `$size` is its extent along x, y and z, and `$half` is that of level 1.
macro_rules! shape {
    ($module:ident: $shape:ident, $option:literal, $extent:expr, $size:expr, $half:expr) => {
        mod $module {
            use super::*;

            texture! {
                Texels<i32, $shape> { coords: Normalized }
                Words<u16, $shape> { coords: Normalized, read_mode: NormalizedFloat, mipmap_filter_mode: Point }
                Chain<i32, $shape> { coords: Normalized, mipmap_filter_mode: Point }
            }
            surface! { Target<i32, $shape>; }
            kernels! {
                Legacy from "tests/kernels/legacy.cu" {
                    fn read(#[reference] texels: &Texels, out: &mut [i32]);
                    fn levels(#[reference] chain: &Words, out: &mut [[f32; 2]]);
                    fn add(#[reference] target: &mut Target);
                }
                Typed from "tests/kernels/typed.cu" {
                    fn chain_object(it: &Chain, out: &mut [[i32; 4]]);
                    fn chain_reference(#[reference] chain: &Chain, out: &mut [[i32; 4]]);
                    fn target_object(it: &mut Target, out: &mut [[i32; 4]]);
                    fn target_reference(#[reference] target: &mut Target, out: &mut [[i32; 4]]);
                }
            }

            #[test]
            #[ignore = "needs NVRTC"]
            fn nvrtc_accepts_both() {
                assert!(Legacy::compile(&[$option]).unwrap().contains(".surfref target"));
                assert!(Typed::compile(&[$option]).unwrap().contains(".surfref target"));
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn legacy_kernels_give_the_right_texels() -> texref::Result<()> {
                let stream = gpu();
                let legacy = Legacy::load_with(stream.context(), &[$option])?;
                let texels = distinct::<i32>(count($size), 0);
                let mut array = CudaArray::<_, $shape, LoadStore>::from_slice(&stream, $extent, &texels)?;
                let mut out = stream.alloc_zeros(texels.len())?;
                // SAFETY: here and below, there is one block for each texel, and `out` has room for each.
                unsafe { legacy.read(&stream, blocks($size), &array, &mut out) }?;
                assert_eq!(stream.clone_dtoh(&out)?, texels);
                // SAFETY: as above.
                unsafe { legacy.add(&stream, blocks($size), &mut array) }?;
                assert_eq!(array.to_vec(&stream)?, plus(&texels, 1000));

                let words = distinct::<u16>(count($half), 1);
                let mut chain = CudaMipmappedArray::<u16, $shape>::zeros(&stream, $extent, 3)?;
                chain.level_mut(1)?.copy_from(&stream, &words)?;
                let mut out = stream.alloc_zeros(words.len())?;
                // SAFETY: as above.
                unsafe { legacy.levels(&stream, blocks($half), &chain, &mut out) }?;
                let found = stream.clone_dtoh(&out)?.into_iter().map(|pair| pair.map(|v| (v * 65535.0).round() as u16));
                assert_eq!(found.collect::<Vec<_>>(), words.iter().map(|&word| [word; 2]).collect::<Vec<_>>());
                Ok(())
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn objects_and_references_give_the_right_texels_and_extents() -> texref::Result<()> {
                let stream = gpu();
                let typed = Typed::load_with(stream.context(), &[$option])?;
                let outputs = |size| [(); 2].map(|()| stream.alloc_zeros::<[i32; 4]>(count(size) + 1).unwrap());

                let texels = distinct::<i32>(count($half), 0);
                let mut chain = CudaMipmappedArray::<i32, $shape>::zeros(&stream, $extent, 3)?;
                chain.level_mut(1)?.copy_from(&stream, &texels)?;
                let [mut by_object, mut by_reference] = outputs($half);
                // SAFETY: here and below, there is one block for each texel, and the output has room for each.
                unsafe { typed.chain_object(&stream, blocks($half), &chain, &mut by_object) }?;
                // SAFETY: as above.
                unsafe { typed.chain_reference(&stream, blocks($half), &chain, &mut by_reference) }?;
                assert_eq!(stream.clone_dtoh(&by_object)?, report($half, 3, &texels));
                assert_eq!(stream.clone_dtoh(&by_reference)?, report($half, 3, &texels));

                let texels = distinct::<i32>(count($size), 1);
                let mut array = CudaArray::<_, $shape, LoadStore>::from_slice(&stream, $extent, &texels)?;
                let [mut by_object, mut by_reference] = outputs($size);
                // SAFETY: as above.
                unsafe { typed.target_object(&stream, blocks($size), &mut array, &mut by_object) }?;
                // SAFETY: as above.
                unsafe { typed.target_reference(&stream, blocks($size), &mut array, &mut by_reference) }?;
                assert_eq!(stream.clone_dtoh(&by_object)?, report($size, 1, &texels));
                assert_eq!(stream.clone_dtoh(&by_reference)?, report($size, 1, &plus(&texels, 1000)));
                assert_eq!(array.to_vec(&stream)?, plus(&texels, 2000));
                Ok(())
            }
        }
    };
}

shape!(d1: D1, "-DSHAPE=1D", [14], [14, 1, 1], [7, 1, 1]);
shape!(d2: D2, "-DSHAPE=2D", [14, 10], [14, 10, 1], [7, 5, 1]);
shape!(d3: D3, "-DSHAPE=3D", [14, 10, 6], [14, 10, 6], [7, 5, 3]);
shape!(d1_layered: D1Layered, "-DSHAPE=1DLayered", [14, 3], [14, 1, 3], [7, 1, 3]);
shape!(d2_layered: D2Layered, "-DSHAPE=2DLayered", [14, 10, 3], [14, 10, 3], [7, 5, 3]);
shape!(cube: Cube, "-DSHAPE=Cubemap", [10], [10, 10, 6], [5, 5, 6]);
shape!(cube_layered: CubeLayered, "-DSHAPE=CubemapLayered", [10, 3], [10, 10, 18], [5, 5, 18]);

fn count(size: [usize; 3]) -> usize {
    size.iter().product()
}

fn plus(texels: &[i32], amount: i32) -> Vec<i32> {
    texels.iter().map(|texel| texel.wrapping_add(amount)).collect()
}

/// What the kernels of typed.cu write.
fn report([x, y, z]: [usize; 3], levels: i32, texels: &[i32]) -> Vec<[i32; 4]> {
    let extent = [x as i32, y as i32, z as i32, levels];
    [extent].into_iter().chain(texels.iter().map(|&texel| [texel, 0, 0, 0])).collect()
}

texture! {
    Bytes<u8, Buffer>;
    Pairs<[i16; 2], D2> { gather: true }
}
kernels! {
    Others from "tests/kernels/legacy.cu" {
        fn fetch_in_function(#[reference] bytes: &Bytes, out: &mut [i32]);
        fn gather(#[reference] pairs: &Pairs, out: &mut [[i16; 4]]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_accepts_the_other_legacy_kernels() {
    assert!(Others::compile(&[]).unwrap().contains(".texref pairs"));
}

#[test]
#[ignore = "needs a GPU"]
fn legacy_kernels_fetch_in_a_function_and_gather() -> texref::Result<()> {
    let stream = gpu();
    let others = Others::load(stream.context())?;
    let (bytes, mut out) = (stream.clone_htod(&[20_u8, 0, 255])?, stream.alloc_zeros(3)?);
    // SAFETY: both have three elements.
    unsafe { others.fetch_in_function(&stream, blocks([3, 1, 1]), &bytes, &mut out) }?;
    assert_eq!(stream.clone_dtoh(&out)?, [20, 0, 255]);

    let pairs = CudaArray::<[i16; 2], D2, Gather>::from_slice(
        &stream,
        [2, 2],
        &[[1, -1], [2, -2], [3, -3], [4, -4]],
    )?;
    let mut out = stream.alloc_zeros(1)?;
    // SAFETY: it writes one element.
    unsafe { others.gather(&stream, blocks([1; 3]), &pairs, &mut out) }?;
    assert_eq!(stream.clone_dtoh(&out)?, [[-3, -4, -2, -1]]);
    Ok(())
}
