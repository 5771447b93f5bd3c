//! The `image` feature.

use image::{GenericImageView, GrayImage, ImageBuffer, LumaA, Rgb, RgbImage, Rgba, Rgba32FImage};
use texref::prelude::*;
use texref::{Error, Result};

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
