//! Each kernel writes the CPU's bits to each kind of target, and nothing beside it.

use test_support::{assert_same_bits, gpu, noise};
use texref::kernel::{Grid, upload};
use texref::prelude::*;
use texref::resample::*;
use texref::video::*;
use texref::{Error, Result};

use super::{Grey, Photo, Scan, floats};

/// Runs one resampling into an array of each shape, and into the middle of other bytes, aligned and one channel off.
macro_rules! each_target {
    ($stream:ident, $element:ty, $extent:expr, [$($shape:ident),*], $resampler:expr, $storage:expr, $twin:expr) => {{
        let (mut expected, resampler) = (Grid::<Vec<$element>, _>::zeros($extent), $resampler);
        let what = |target: &str| format!("line {}: {} in {target}, {resampler:?}", line!(), stringify!($element));
        resampler.on_cpu($twin, &mut expected)?;
        $(
            let mut array = CudaArray::<$element, $shape, LoadStore>::from_slice(&$stream, $extent, &noise(expected.len()))?;
            resampler.launch(&$stream, $storage, &mut array)?;
            assert_same_bits(&array.to_vec(&$stream)?, &expected, what(stringify!($shape)));
        )*
        let pixels: &[u8] = bytemuck::cast_slice(&expected[..]);
        for start in [4096, 4096 + align_of::<$element>()] {
            let mut bytes = noise::<u8>(2 * start + pixels.len());
            let mut memory = upload(&$stream, &bytes)?;
            let mut part = memory.slice_mut(start..);
            // SAFETY: any bytes are pixels.
            let view = unsafe { part.transmute_mut::<$element>(expected.len()) }.unwrap();
            resampler.launch(&$stream, $storage, &mut Grid::new(view, $extent))?;
            bytes[start..][..pixels.len()].copy_from_slice(pixels);
            assert_same_bits(&$stream.clone_dtoh(&memory)?, &bytes, what(&format!("bytes from {start}")));
        }
        expected
    }};
}

/// One for each kernel that gives values: of one fetch, of several, and of an antialiased resize.
macro_rules! each_kernel {
    ($declaration:ident, $affine:expr, |$it:ident| $body:expr) => {
        for filter in [HardwareLinear, CatmullRom] {
            let $it = $declaration::resample($affine).filter(filter);
            $body;
        }
        let $it = $declaration::resample(Resize::Stretch).filter(ExactLinear);
        $body;
    };
}

fn turn() -> Affine<2> {
    Affine::rotation(0.3, [9.0, 9.0])
}

fn shear() -> Affine<3> {
    Affine::of_volume([[0.5, 0.2, 0.0, 1.0], [-0.1, 1.4, 0.3, -2.0], [0.1, 0.0, 0.4, 0.5]])
}

#[test]
#[ignore = "needs a GPU"]
fn images_and_their_batches() -> Result<()> {
    let stream = gpu();
    macro_rules! images {
        ($($texel:ty => $($element:ty),*;)*) => {$({
            texture! { Source<$texel, D2> { read_mode: NormalizedFloat } }
            let texels = noise::<$texel>(37 * 21);
            let (twin, array) = (Source::host(&texels, [37, 21])?, CudaArray::<_, D2>::from_slice(&stream, [37, 21], &texels)?);
            $(each_kernel!(Source, turn(), |it| {
                let it = it.scale([1.2], [-0.1]).srgb(true);
                let expected = each_target!(stream, $element, [67, 18], [D2], &it, &array, &twin);
                let mut pitched = CudaPitched::<$element>::zeros(&stream, [67, 18])?;
                it.launch(&stream, &array, &mut pitched)?;
                assert_same_bits(&pitched.to_vec(&stream)?, &expected, stringify!($element));
                each_target!(stream, $element, [35, 18, 2], [D2Layered, D3], &it, &[&array; 2], &[&twin; 2])
            });)*
        })*};
    }
    images! {
        u8 => u8, u16, f16, f32;
        [u8; 2] => [u8; 2], [u16; 2], [f16; 2], [f32; 2];
        [u8; 4] => [u8; 4], [u16; 4], [f16; 4], [f32; 4];
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn more_frames_than_one_launch_takes() -> Result<()> {
    let (stream, mut twins, mut frames) = (gpu(), Vec::new(), Vec::new());
    let space =
        ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Full, siting: ChromaSiting::Left };
    let packed = noise::<u8>(35 * 36 * 30);
    for packed in packed.chunks(36 * 30) {
        twins.push(HostFrame::<Nv12>::new(packed, [36, 20], space)?);
        frames.push(VideoFrame::<Nv12>::from_slice(&stream, [36, 20], packed, space)?);
    }
    each_kernel!(Nv12, turn(), |it| {
        each_target!(stream, [u8; 4], [35, 18], [D2], &it, &frames[0], &twins[0]);
        each_target!(stream, [f16; 4], [35, 18, 35], [D2Layered, D3], &it, &frames, &twins)
    });
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn layers_and_volumes() -> Result<()> {
    let stream = gpu();
    macro_rules! sources {
        ($($texel:ty, $shape:ident, $read:ident, $affine:expr => $($element:ty),*;)*) => {$({
            texture! { Source<$texel, $shape> { read_mode: $read } }
            let (source, texels) = ([45, 19, 5], noise::<$texel>(45 * 19 * 5));
            let (twin, array) = (Source::host(&texels, source)?, CudaArray::<_, $shape>::from_slice(&stream, source, &texels)?);
            $(each_kernel!(Source, $affine, |it| {
                each_target!(stream, $element, [37, 11, 5], [D2Layered, D3], &it, &array, &twin)
            });)*
        })*};
    }
    sources! {
        [u8; 4], D2Layered, Srgb, turn() => [u8; 4];
        u16, D3, NormalizedFloat, shear() => u16, f32;
        [u8; 2], D3, NormalizedFloat, shear() => [f16; 2];
        [u8; 4], D3, Srgb, shear() => [u8; 4];
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn gradients() -> Result<()> {
    let (stream, samples) = (gpu(), floats(45 * 19 * 5));
    let (image, volume) = (Grey::host(&samples, [45, 95])?, Scan::host(&samples, [45, 19, 5])?);
    let flat = CudaArray::<_, D2>::from_slice(&stream, [45, 95], &samples)?;
    let deep = CudaArray::<_, D3>::from_slice(&stream, [45, 19, 5], &samples)?;
    each_target!(stream, [f32; 4], [67, 11], [D2], Grey::resample(turn()).with_gradient(), &flat, &image);
    let resampler = Scan::resample(shear()).with_gradient();
    each_target!(stream, [f16; 4], [37, 11, 5], [D2Layered, D3], resampler, &deep, &volume);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn an_array_takes_neither_planes_nor_rows_as_layers() -> Result<()> {
    let stream = gpu();
    let array = CudaArray::<[u8; 4], D2>::zeros(&stream, [37, 21])?;
    let mut layers = CudaArray::<u8, D2Layered, LoadStore>::zeros(&stream, [35, 18, 3])?;
    let refusal = Photo::resample(turn()).planar().launch(&stream, &array, &mut layers);
    assert_eq!(refusal, Err(Error::Resample(ResampleError::PlanesInArray)));
    let mut rows = CudaArray::<[u8; 4], D1Layered, LoadStore>::zeros(&stream, [35, 18])?;
    let refusal = Photo::resample(turn()).launch(&stream, &array, &mut rows);
    assert_eq!(refusal, Err(Error::Resample(ResampleError::RowsAsLayers)));
    Ok(())
}
