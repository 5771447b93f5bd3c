//! The GPU's results have the CPU's bits.

use std::fmt::Debug;

use bytemuck::Pod;
use test_support::{assert_same_bits, gpu, noise};
use texref::Result;
use texref::kernel::{Grid, download, upload};
use texref::prelude::*;
use texref::resample::*;
use texref::video::*;

use super::{Grey, Photo, Scan, floats, largest_difference};

const FILTERS: [Interpolation; 4] = [Nearest, HardwareLinear, ExactLinear, CatmullRom];
const GREY: Resize = Resize::Letterbox([0.45, 0.5, 0.55, 1.0]);
const TILT: [[f64; 3]; 3] = [[1.1, 0.3, -2.0], [-0.2, 0.9, 3.5], [0.004, -0.03, 1.0]];

/// Runs one resampling on each side, into flat memory of that element and extent.
macro_rules! same {
    ($stream:ident, $element:ty, $extent:expr, ($on_gpu:expr, $storage:expr), ($on_cpu:expr, $twin:expr)) => {{
        let mut expected = Grid::<Vec<$element>, _>::zeros($extent);
        let mut found = Grid::new(upload(&$stream, &noise::<$element>(expected.len()))?, $extent);
        let what = (line!(), stringify!($element), $extent, format!("{:?}", $on_cpu));
        $on_cpu.on_cpu($twin, &mut expected)?;
        $on_gpu.launch(&$stream, $storage, &mut found)?;
        assert_same_bits(&download(&$stream, &found)?, &expected, what);
    }};
    ($stream:ident, $element:ty, $extent:expr, $resampler:expr, $storage:expr, $twin:expr) => {
        same!($stream, $element, $extent, ($resampler, $storage), ($resampler, $twin))
    };
}

/// Positions in and around a source, and some that are no numbers.
fn positions<const N: usize>(count: usize, extent: [usize; N]) -> Vec<[f32; N]> {
    let number = |length: usize| match fastrand::u8(..60) {
        0 => fastrand::choice([f32::NAN, f32::INFINITY, -1e30]).unwrap(),
        _ => (fastrand::f32() * 1.4 - 0.2) * length as f32,
    };
    Vec::from_iter((0..count).map(|_| extent.map(number)))
}

fn shifts<T: Pod + Debug>(count: usize) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&Vec::from_iter(
        floats(count * size_of::<T>() / 4).iter().map(|x| x * 8.0 - 4.0),
    ))
}

/// Each map of an image, under the settings that `$with` adds.
macro_rules! each_flat_map {
    ($stream:ident, $declaration:ident, $element:ty, $extent:expr, $storage:expr, $twin:expr, |$it:ident| $with:expr) => {{
        macro_rules! with {
            ($map:expr) => {{
                let $it = $declaration::resample($map);
                $with
            }};
        }
        for resize in [Resize::Stretch, Resize::Crop, GREY] {
            same!($stream, $element, $extent, with!(resize), $storage, $twin);
            same!($stream, $element, $extent, with!(resize).antialias(false).rectangle([3, 2], [9, 7]), $storage, $twin);
        }
        same!($stream, $element, $extent, with!(Affine::rotation(0.5, [9.0, 7.0])), $storage, $twin);
        same!($stream, $element, $extent, with!(Perspective::new(TILT)), $storage, $twin);
        let (list, field) = (positions($extent[0] * $extent[1], [37, 21]), shifts::<[f32; 2]>(5 * 3));
        let (on_gpu, array) = (upload(&$stream, &list)?, CudaArray::<_, D2>::from_slice(&$stream, [5, 3], &field)?);
        same!($stream, $element, $extent, (with!(Remap(&on_gpu)), $storage), (with!(Remap(&list)), $twin));
        let field = texture!(<[f32; 2], D2>).host(&field, [5, 3])?;
        same!($stream, $element, $extent, (with!(Displace(&array)), $storage), (with!(Displace(&field)), $twin));
    }};
}

macro_rules! images {
    ($($test:ident: $texel:ty, $shape:ident $options:tt, $source:expr => $element:ty, $($target:expr),*;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $test() -> Result<()> {
            texture! { Source<$texel, $shape> $options }
            let elements = Format::of::<$texel>().elements(test_support::size_of_extent(Source::SIGNATURE.shape, &$source));
            let (stream, texels) = (gpu(), noise::<$texel>(elements.iter().product()));
            let (twin, array) = (Source::host(&texels, $source)?, CudaArray::<$texel, $shape>::from_slice(&stream, $source, &texels)?);
            let (on_cpu, on_gpu) = (Source::prefilter_on_cpu(&twin)?, Source::prefilter(&stream, &array)?);
            assert_same_bits(&on_gpu.array().to_vec(&stream)?, &on_cpu.to_vec(), "coefficients");
            for extent in [$($target),*] {
                for filter in FILTERS {
                    each_flat_map!(stream, Source, $element, extent, &array, &twin, |it| it.filter(filter));
                }
                for filter in [Cubic, ExactCubic] {
                    each_flat_map!(stream, Source, $element, extent, &on_gpu, &on_cpu, |it| it.filter(filter).antialias(false));
                }
            }
            Ok(())
        }
    )*};
}
images! {
    each_map_and_filter_of_bytes: [u8; 4], D2 { read_mode: NormalizedFloat }, [37, 21] => [f32; 4], [70, 9], [5, 43];
    each_map_and_filter_of_srgb: [u8; 4], D2 { coords: Normalized, address_mode: (Wrap, Mirror), read_mode: Srgb }, [37, 21] => [u8; 3], [33, 17];
    each_map_and_filter_of_layers: [i16; 2], D2Layered { address_mode: UnnormalizedBorder, border_color: [0.3, -0.2], read_mode: NormalizedFloat }, [37, 21, 3] => [f16; 2], [11, 30, 3];
    each_map_and_filter_of_blocks: Bc4, D2 {}, [37, 21] => u16, [19, 19];
    each_map_and_filter_of_any_floats: f32, D2 {}, [37, 21] => f32, [19, 19];
}

#[test]
#[ignore = "needs a GPU"]
fn each_map_and_filter_of_volumes() -> Result<()> {
    texture! { Colors<[u8; 4], D3> { coords: Normalized, address_mode: (Border, Wrap, Clamp), read_mode: NormalizedFloat } }
    let (stream, source, extent) = (gpu(), [45, 19, 17], [37, 30, 7]);
    let affine = Affine::of_volume([[0.5, 0.2, 0.0, 1.0], [-0.1, 1.4, 0.3, -2.0], [0.1, 0.0, 0.4, 0.5]]);
    let (list, field) = (positions(37 * 30 * 7, source), shifts::<[f32; 4]>(4 * 3 * 2));
    let (list_on_gpu, array) =
        (upload(&stream, &list)?, CudaArray::<_, D3>::from_slice(&stream, [4, 3, 2], &field)?);
    let field = texture!(<[f32; 4], D3>).host(&field, [4, 3, 2])?;
    macro_rules! each_filter {
        ($declaration:ident, $texels:expr, $element:ty, $extent:expr, |$it:ident| $with:expr) => {
            let texels = $texels;
            let (twin, volume) = (
                $declaration::host(&texels, source)?,
                CudaArray::<_, D3>::from_slice(&stream, source, &texels)?,
            );
            let (on_cpu, on_gpu) =
                ($declaration::prefilter_on_cpu(&twin)?, $declaration::prefilter(&stream, &volume)?);
            assert_same_bits(&on_gpu.array().to_vec(&stream)?, &on_cpu.to_vec(), "coefficients");
            macro_rules! each_map {
                ($filter:ident, $storage:expr, $twin:expr) => {
                    macro_rules! with {
                        ($map:expr) => {{
                            let is_spline = format!("{:?}", $filter).contains("Cubic");
                            let $it = $declaration::resample($map).filter($filter).antialias(!is_spline);
                            $with
                        }};
                    }
                    same!(stream, $element, $extent, with!(GREY), $storage, $twin);
                    same!(stream, $element, $extent, with!(affine), $storage, $twin);
                    same!(
                        stream,
                        $element,
                        $extent,
                        (with!(Remap(&list_on_gpu)), $storage),
                        (with!(Remap(&list)), $twin)
                    );
                    same!(
                        stream,
                        $element,
                        $extent,
                        (with!(Displace(&array)), $storage),
                        (with!(Displace(&field)), $twin)
                    );
                };
            }
            // A gradient has no `Nearest`.
            for filter in FILTERS.into_iter().skip(usize::from(stringify!($with).contains("gradient"))) {
                each_map!(filter, &volume, &twin);
            }
            for filter in [Cubic, ExactCubic] {
                each_map!(filter, &on_gpu, &on_cpu);
            }
        };
    }
    each_filter!(Scan, floats(45 * 19 * 17), f32, extent, |it| it);
    each_filter!(Scan, floats(45 * 19 * 17), [f32; 4], extent, |it| it.with_gradient());
    each_filter!(Colors, noise::<[u8; 4]>(45 * 19 * 17), f16, [37, 30, 7, 3], |it| it.planar());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn each_gradient_of_an_image() -> Result<()> {
    let (stream, samples) = (gpu(), floats(37 * 21));
    let (twin, pitched) =
        (Grey::host(&samples, [37, 21])?, CudaPitched::from_slice(&stream, [37, 21], &samples)?);
    for filter in [HardwareLinear, ExactLinear, CatmullRom] {
        each_flat_map!(stream, Grey, [f32; 3], [30, 11], &pitched, &twin, |it| it
            .filter(filter)
            .with_gradient());
    }
    let (on_cpu, on_gpu) = (Grey::prefilter_on_cpu(&twin)?, Grey::prefilter(&stream, &pitched)?);
    for filter in [Cubic, ExactCubic] {
        each_flat_map!(stream, Grey, [f32; 4], [30, 11, 2], &[&on_gpu; 2], &[&on_cpu; 2], |it| it
            .filter(filter)
            .with_gradient());
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn batches_of_frames_in_each_format() -> Result<()> {
    let stream = gpu();
    let space = |index: usize| {
        let matrix = [ColorMatrix::Bt601, ColorMatrix::Bt709][index % 2];
        ColorSpace { matrix, range: ColorRange::Limited, siting: ChromaSiting::Left }
    };
    macro_rules! formats {
        ($($format:ident: $bytes:literal, $count:literal;)*) => {$(
            let packed = Vec::from_iter((0..$count).map(|_| noise::<u8>($bytes * (37 * 21 + 2 * 19 * 11))));
            let (mut twins, mut frames) = (Vec::new(), Vec::new());
            for (index, packed) in packed.iter().enumerate() {
                twins.push(HostFrame::<$format>::new(packed, [37, 21], space(index))?);
                frames.push(VideoFrame::<$format>::from_slice(&stream, [37, 21], packed, space(index))?);
            }
            for filter in FILTERS {
                each_flat_map!(stream, $format, f16, [16, 15, 3, $count], &frames, &twins, |it| {
                    it.filter(filter).normalize([0.4, 0.5, 0.6], [0.2; 3]).planar()
                });
            }
            same!(stream, [u8; 4], [50, 9], $format::resample(Resize::Stretch), &frames[1], &twins[1]);
        )*};
    }
    // A launch takes 32.
    formats! {
        Nv12: 1, 35;
        P010: 2, 2;
        I420: 1, 3;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_batch_of_dyn_may_mix_formats() -> Result<()> {
    texture! { Any<Dyn<[f32; 4]>, D2> { coords: Normalized, mipmap_filter_mode: Linear, mipmap_level_clamp: (1.0, 1.0) } }
    let (stream, mut twins, mut chains) = (gpu(), Vec::new(), Vec::new());
    for format in test_support::float_formats() {
        let levels =
            [[37, 21, 1], [18, 10, 1]].map(|size| noise::<u8>(test_support::packed_bytes(format, size)));
        twins.push(Any::host_mipmapped_bytes(format, &levels, [37, 21])?.into_owned());
        chains.push(CudaMipmappedArray::<Dyn<[f32; 4]>, D2>::from_bytes(&stream, format, [37, 21], &levels)?);
    }
    for filter in FILTERS {
        each_flat_map!(stream, Any, [u8; 4], [13, 9, twins.len()], &chains, &twins, |it| it.filter(filter));
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_shrink_of_any_ratio() -> Result<()> {
    let (stream, pixels) = (gpu(), noise::<[u8; 4]>(1500 * 70));
    let (twin, array) =
        (Photo::host(&pixels, [1500, 70])?, CudaArray::<_, D2>::from_slice(&stream, [1500, 70], &pixels)?);
    for width in [1, 2, 5, 13, 224, 749, 1499, 1500, 4000] {
        for filter in [ExactLinear, CatmullRom] {
            same!(
                stream,
                [f32; 4],
                [width, 9],
                Photo::resample(Resize::Stretch).filter(filter),
                &array,
                &twin
            );
            same!(stream, [f32; 4], [width, 30], Photo::resample(GREY).filter(filter), &array, &twin);
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_resize_between_any_extents() -> Result<()> {
    let (stream, length) = (gpu(), || fastrand::usize(1..=1 << fastrand::u32(..12)));
    for _ in 0..150 {
        let (source, target) = ([length(), length()], [length(), length()]);
        let mut texels = floats(source[0] * source[1]);
        texels[0] = f32::NAN;
        let (twin, array) =
            (Grey::host(&texels, source)?, CudaArray::<_, D2>::from_slice(&stream, source, &texels)?);
        let resize = fastrand::choice([Resize::Stretch, Resize::Crop, GREY]).unwrap();
        let resampler = Grey::resample(resize).filter(fastrand::choice([ExactLinear, CatmullRom]).unwrap());
        same!(stream, f32, target, resampler, &array, &twin);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_steep_shrink_of_frames_and_volumes() -> Result<()> {
    let (stream, packed, samples) = (gpu(), noise::<u8>(1920 * 1620), floats(600 * 70 * 9));
    let space =
        ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Full, siting: ChromaSiting::Left };
    let (frame, host_frame) = (
        VideoFrame::<Nv12>::from_slice(&stream, [1920, 1080], &packed, space)?,
        HostFrame::<Nv12>::new(&packed, [1920, 1080], space)?,
    );
    let (volume, twin) = (
        CudaArray::<_, D3>::from_slice(&stream, [600, 70, 9], &samples)?,
        Scan::host(&samples, [600, 70, 9])?,
    );
    for width in [1, 20, 64] {
        for filter in [ExactLinear, CatmullRom] {
            same!(
                stream,
                [f32; 3],
                [width, 13],
                Nv12::resample(Resize::Stretch).filter(filter),
                &frame,
                &host_frame
            );
            same!(stream, f32, [width, 1, 2], Scan::resample(Resize::Stretch).filter(filter), &volume, &twin);
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_target_of_one_column_row_or_pixel() -> Result<()> {
    let (stream, samples) = (gpu(), floats(37 * 21));
    let (twin, array) =
        (Grey::host(&samples, [37, 21])?, CudaArray::<_, D2>::from_slice(&stream, [37, 21], &samples)?);
    for extent in [[1, 1], [1, 65535], [65535, 1]] {
        for filter in FILTERS {
            each_flat_map!(stream, Grey, f32, extent, &array, &twin, |it| it.filter(filter));
        }
    }
    Ok(())
}

/// Each axis takes several blocks of threads.
#[test]
#[ignore = "needs a GPU"]
fn the_prefilter_of_each_shape_and_number_of_channels() -> Result<()> {
    let stream = gpu();
    macro_rules! prefilter {
        ($shape:ident $extent:expr) => {
            prefilter!($shape $extent, u8, [u8; 2], [u8; 4])
        };
        ($shape:ident $extent:expr, $($texel:ty),*) => {$({
            texture! { Source<$texel, $shape> { read_mode: NormalizedFloat } }
            let texels = noise::<$texel>($extent.iter().product());
            let found = Source::prefilter(&stream, &CudaArray::<_, $shape>::from_slice(&stream, $extent, &texels)?)?;
            let expected = Source::prefilter_on_cpu(&Source::host(&texels, $extent)?)?;
            assert_same_bits(&found.array().to_vec(&stream)?, &expected.to_vec(), stringify!($shape, $texel));
        })*};
    }
    prefilter!(D2 [75, 141]);
    prefilter!(D2Layered [75, 141, 2]);
    prefilter!(D3 [35, 141, 19]);
    Ok(())
}

/// A thread's pixels share one row of a coarse field, and skip rows of a fine one.
#[test]
#[ignore = "needs a GPU"]
fn a_field_of_any_height() -> Result<()> {
    let (stream, samples) = (gpu(), floats(37 * 41 * 3));
    let (image, volume) = (Grey::host(&samples, [111, 41])?, Scan::host(&samples, [37, 41, 3])?);
    let flat = CudaArray::<_, D2>::from_slice(&stream, [111, 41], &samples)?;
    let deep = CudaArray::<_, D3>::from_slice(&stream, [37, 41, 3], &samples)?;
    for height in [1, 2, 6, 17, 41, 60, 81, 200] {
        let (pairs, quads) = (shifts::<[f32; 2]>(3 * height), shifts::<[f32; 4]>(3 * height * 2));
        let (on_gpu, on_cpu) = (
            CudaArray::<_, D2>::from_slice(&stream, [3, height], &pairs)?,
            texture!(<[f32; 2], D2>).host(&pairs, [3, height])?,
        );
        same!(
            stream,
            f32,
            [111, 41],
            (Grey::resample(Displace(&on_gpu)), &flat),
            (Grey::resample(Displace(&on_cpu)), &image)
        );
        let (on_gpu, on_cpu) = (
            CudaArray::<_, D3>::from_slice(&stream, [3, height, 2], &quads)?,
            texture!(<[f32; 4], D3>).host(&quads, [3, height, 2])?,
        );
        same!(
            stream,
            f32,
            [37, 41, 3],
            (Scan::resample(Displace(&on_gpu)), &deep),
            (Scan::resample(Displace(&on_cpu)), &volume)
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_cubic_identity_warp_returns_its_input() -> Result<()> {
    let (stream, extent, samples) = (gpu(), [70, 17, 33], floats(70 * 17 * 33));
    let coefficients = Scan::prefilter(&stream, &CudaArray::<_, D3>::from_slice(&stream, extent, &samples)?)?;
    let mut found = CudaArray::<f32, D3, LoadStore>::zeros(&stream, extent)?;
    for filter in [Cubic, ExactCubic] {
        Scan::resample(Affine::IDENTITY).filter(filter).launch(&stream, &coefficients, &mut found)?;
        let difference = largest_difference(&found.to_vec(&stream)?, &samples);
        assert!(difference <= 1e-5, "{filter:?}: {difference}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn it_is_ordered_on_any_stream() -> Result<()> {
    let (first, second, same) = (gpu(), gpu(), Affine::IDENTITY);
    let mut volume = CudaArray::<f32, D3>::zeros(&first, [256; 3])?;
    let mut warped = CudaArray::<f32, D3, LoadStore>::zeros(&first, [256; 3])?;
    for round in 1..5 {
        volume.fill(&second, round as f32)?;
        let coefficients = Scan::prefilter(&first, &volume)?;
        volume.fill(&second, -1.0)?;
        Scan::resample(same).filter(ExactCubic).launch(&second, &coefficients, &mut warped)?;
        drop(coefficients);
        let last = warped.region([0, 255, 255], [256, 1, 1])?.to_vec(&first)?;
        assert!(last.iter().all(|value| (value - round as f32).abs() < 1e-4), "{last:?}");
    }
    Ok(())
}
