//! Storage from and to the types of the `image` and `ndarray` crates.

use test_support::gpu;
use texref::image::{GenericImageView, ImageBuffer, Luma, Rgb, Rgb32FImage, RgbImage};
use texref::ndarray::{Array2, Array3, Array5, s};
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
