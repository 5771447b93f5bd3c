//! Storage from and to the types of the `image` and `ndarray` crates.

use driver_double::intercept;
use test_support::gpu;
use texref::cudarc::driver::sys::CUresult;
use texref::image::{GenericImageView, ImageBuffer, Luma, Rgb, Rgb32FImage, RgbImage};
use texref::ndarray::{Array, Array2, Array3, Array5, Axis, Dimension, s};
use texref::prelude::*;
use texref::{Error, Result};

#[test]
fn storage_takes_and_gives_images() -> Result<()> {
    let (stream, photo) = (&gpu(), RgbImage::from_fn(641, 3, |x, y| Rgb([x as u8, y as u8, 51])));
    let mut array = CudaArray::<[u8; 4], D2>::from_image(stream, &photo)?;
    assert_eq!(array.region([7, 2], [1, 1])?.to_vec(stream)?, [[7, 2, 51, 255]]);
    assert_eq!(array.to_image::<Rgb<u8>>(stream)?, photo);
    let turned = array.copy_from_image(stream, &RgbImage::new(3, 641));
    assert_eq!(turned, Err(Error::ExtentMismatch { from: [3, 641, 1], to: [641, 3, 1] }));

    let floats = Rgb32FImage::from_fn(641, 2, |x, y| Rgb([x as f32, y as f32, -0.1]));
    assert_eq!(CudaArray::<[f32; 4], D2>::from_image(stream, &floats)?.to_image::<Rgb<f32>>(stream)?, floats);

    let depth = ImageBuffer::from_fn(9, 9, |x, y| Luma([(1000 * y + x) as u16]));
    let mut rows = CudaPitched::<u16>::zeros(stream, [2, 2])?;
    rows.copy_from_image(stream, &depth.view(3, 4, 2, 2))?;
    assert_eq!(rows.to_image::<Luma<u16>>(stream)?.into_raw(), [4003, 4004, 5003, 5004]);
    Ok(())
}

#[test]
fn storage_takes_and_gives_ndarrays() -> Result<()> {
    let (stream, volume) =
        (&gpu(), Array3::from_shape_fn((2, 3, 4), |(z, y, x)| (100 * z + 10 * y + x) as i32));
    let mut array = CudaArray::<i32, D3>::from_ndarray(stream, &volume)?;
    assert_eq!((array.extent(), array.region([3, 2, 1], [1; 3])?.to_vec(stream)?), ([4, 3, 2], vec![123]));
    let flipped = volume.slice(s![..;-1, .., ..]);
    array.copy_from_ndarray(stream, &flipped)?;
    assert_eq!(array.to_ndarray(stream)?, flipped);
    assert!(matches!(array.copy_from_ndarray(stream, &volume.t()), Err(Error::NdarrayShape { .. })));

    let cubes = Array5::from_shape_fn((2, 6, 3, 3, 2), |(a, b, c, d, e)| {
        (a + 2 * b + 12 * c + 36 * d + 108 * e) as u8
    });
    assert_eq!(CudaArray::<[u8; 2], CubeLayered>::from_ndarray(stream, &cubes)?.to_ndarray(stream)?, cubes);

    let one = Array2::<f32>::zeros((1, 1));
    let endless = CudaArray::<f32, D2>::from_ndarray(stream, &one.broadcast((1 << 30, 1 << 30)).unwrap());
    assert!(matches!(endless, Err(Error::ExtentTooLarge { .. })));
    Ok(())
}

/// Random elements with these axes, which lie in memory in a random order and direction.
fn shuffled<A: bytemuck::Pod, D: Dimension>(lengths: &[usize]) -> Array<A, D> {
    let mut order = Vec::from_iter(0..lengths.len());
    fastrand::shuffle(&mut order);
    let mut elements = vec![A::zeroed(); lengths.iter().product()];
    fastrand::fill(bytemuck::cast_slice_mut(&mut elements));
    let stored =
        Array::from_shape_vec(Vec::from_iter(order.iter().map(|&axis| lengths[axis])), elements).unwrap();
    let back =
        Vec::from_iter((0..order.len()).map(|axis| order.iter().position(|&other| other == axis).unwrap()));
    let mut array = stored.permuted_axes(back);
    (0..lengths.len()).filter(|_| fastrand::u8(..4) == 0).for_each(|axis| array.invert_axis(Axis(axis)));
    array.into_dimensionality().unwrap()
}

#[test]
fn an_ndarray_may_lie_in_any_order_and_direction_on_any_route() -> Result<()> {
    let (stream, mut kernels) = (&gpu(), 0);
    let rounds = if driver_double::is_real() { 60 } else { 6 };
    macro_rules! check {
        ($($texel:ty, $shape:ty, $lengths:expr;)*) => {$(
            for round in 0..rounds {
                let source = shuffled(&$lengths);
                let mut array = CudaArray::<$texel, $shape>::from_ndarray(stream, &Array::zeros(source.raw_dim()))?;
                let lacks_memory = |name| {
                    kernels += usize::from(name == "cuLaunchKernel");
                    (round == 0 && name == "cuMemAlloc_v2").then_some(CUresult::CUDA_ERROR_OUT_OF_MEMORY)
                };
                intercept(lacks_memory, || array.copy_from_ndarray(stream, &source))?;
                let in_order = source.iter().copied().collect::<Vec<_>>();
                assert!(array.to_vec(stream)? == bytemuck::cast_slice::<_, $texel>(&in_order), "{:?}", source.strides());
            }
        )*};
    }
    let n = fastrand::usize;
    let side = n(17..40);
    check! {
        [u16; 2], D1, [n(3000..9000), 2];
        u8, D2, [n(1..300), n(1..900)];
        [u8; 4], D2, [n(500..600), n(500..600), 4];
        i16, D3, [n(1..140), n(1..130), n(1..130)];
        [u32; 4], D3, [n(1..20), n(1..20), n(1..20), 4];
        [i8; 2], D1Layered, [n(1..50), n(500..900), 2];
        [u32; 2], D2Layered, [n(1..9), n(1..70), n(1..70), 2];
        u32, Cube, [6, side, side];
        u16, CubeLayered, [n(1..4), 6, side, side];
    }
    assert!(kernels > rounds, "the device put only {kernels} in order");

    let source = shuffled::<u16, _>(&[301, 77]);
    let mut rows = CudaPitched::<u16>::zeros(stream, [77, 301])?;
    rows.copy_from_ndarray(stream, &source)?;
    assert_eq!(rows.to_ndarray(stream)?, source);
    Ok(())
}
