//! The `image` feature.

use image::{
    GenericImageView, GrayImage, ImageBuffer, Luma, LumaA, Rgb, Rgb32FImage, RgbImage, Rgba, Rgba32FImage,
};
use texref::prelude::*;
use texref::{Error, Result};

use crate::support::gpu;

texture! {
    Bytes<[u8; 4], D2>;
    Photo<[u8; 4], D2> { read_mode: NormalizedFloat, filter_mode: Linear }
}

fn photo() -> RgbImage {
    RgbImage::from_fn(641, 3, |x, y| Rgb([x as u8, y as u8, 51]))
}

#[test]
fn a_twin_reads_x_along_rows_and_adds_opaque_alpha() -> Result<()> {
    let photo = photo();
    let twin = Bytes::host_image(&photo)?;
    assert_eq!((twin.extent(), twin.fetch([7, 2])), ([641, 3], [7, 2, 51, 255]));
    assert_eq!(twin.to_image::<Rgb<u8>>()?, photo);
    let floats: Rgba32FImage = Photo::host_image(&photo)?.to_image()?;
    assert_eq!(floats[(255, 0)], Rgba([1.0, 0.0, 0.2, 1.0]));
    Ok(())
}

#[test]
fn a_twin_takes_a_view_and_a_container_with_room_to_spare() -> Result<()> {
    let photo = photo();
    let view = photo.view(10, 1, 4, 2);
    let twin = Bytes::host_image(&view)?;
    assert_eq!((twin.extent(), twin.fetch([3, 1])), ([4, 2], [13, 2, 51, 255]));

    let roomy = ImageBuffer::<LumaA<u16>, _>::from_raw(2, 1, &[1, 2, 3, 4, 5][..]).unwrap();
    assert_eq!(texture!(<[u16; 2], D2>).host_image(&roomy)?.fetch([1, 0]), [3, 4]);
    assert!(matches!(texture!(<u8, D2>).host_image(&GrayImage::new(0, 4)), Err(Error::EmptyExtent { .. })));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn storage_takes_and_gives_images() -> Result<()> {
    let (stream, photo) = (&gpu(), photo());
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
