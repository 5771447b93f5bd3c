//! The picture that an example starts from.

use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Rgba, RgbaImage};

use crate::Result;

/// The picture in that file, or else a generated one.
pub fn open_or_generate(path: Option<&Path>) -> Result<RgbaImage> {
    let Some(path) = path else { return Ok(test_picture()) };
    Ok(open(path).map_err(|why| format!("cannot read {} as a PNG, JPEG or PGM: {why}", path.display()))?)
}

/// Goes by the file's contents rather than its name, and turns a camera's picture upright.
fn open(path: &Path) -> ImageResult<RgbaImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Coloured squares under an arrow that points up, so that any flip or swap shows.
fn test_picture() -> RgbaImage {
    RgbaImage::from_fn(640, 480, |x, y| {
        let from_middle = x.abs_diff(320);
        let in_arrow = match y {
            80..200 => from_middle < y - 80,
            200..400 => from_middle < 40,
            _ => false,
        };
        let blue = if (x / 40 + y / 40) % 2 == 0 { 220 } else { 90 };
        Rgba(if in_arrow { [255; 4] } else { [(x * 255 / 640) as u8, (y * 255 / 480) as u8, blue, 255] })
    })
}
