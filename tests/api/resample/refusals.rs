//! What only the run can refuse. The two sides share these checks.

use texref::Result;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

use super::{Grey, Photo, Scan};

/// Asserts the start of the message, and that the target is untouched.
macro_rules! refused {
    ($resampler:expr, $source:expr, $extent:expr, $words:literal) => {
        let mut target = Grid::new(vec![7.0_f32; $extent.iter().product()], $extent);
        let message = $resampler.on_cpu($source, &mut target).unwrap_err().to_string();
        assert!(message.starts_with($words), "{message}");
        assert!(target.iter().all(|&value| value == 7.0));
    };
}

#[test]
fn a_matrix_needs_an_inverse() -> Result<()> {
    let (grey, scan) = (&Grey::host(&[0.0; 6], [3, 2])?, &Scan::host(&[0.0], [1; 3])?);
    for x in [[0.0; 3], [0.1, 0.7, 5.0], [f64::NAN, 0.0, 0.0], [1.0, 0.0, f64::INFINITY], [1e-60, 0.0, 0.0]] {
        let y = [0.3, 2.1, 0.0];
        refused!(
            Grey::resample(Affine::new([x, y])),
            grey,
            [2, 2],
            "the map's matrix is singular or not finite"
        );
    }
    let flat = Affine::new([[1.0, 2.0, 0.0], [2.0, 4.0, 0.0]]);
    refused!(Grey::resample(flat.inverse()), grey, [2, 2], "the map's matrix");
    refused!(
        Grey::resample(Perspective::new([[1.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 1.0, 1.0]])),
        grey,
        [2, 2],
        "the map's matrix"
    );
    refused!(Scan::resample(Affine::of_volume([[1.0; 4]; 3])), scan, [1; 3], "the map's matrix");

    // Neither a small scale, nor a far shift, nor a homography's own scale makes it singular.
    let mut target = Grid::<Vec<f32>, 2>::zeros([2, 2]);
    Grey::resample(Affine::new([[1e-6, 0.0, 1e9], [0.0, 1e-6, 0.0]])).on_cpu(grey, &mut target)?;
    Grey::resample(Perspective::new([[1e-50, 0.0, 0.0], [0.0, 1e-50, 0.0], [0.0, 0.0, 1e-50]]))
        .on_cpu(grey, &mut target)
}

#[test]
fn a_rectangle_has_texels_of_the_source() -> Result<()> {
    let (grey, resize) = (&Grey::host(&[0.0; 6], [3, 2])?, || Grey::resample(Resize::Stretch));
    refused!(
        resize().rectangle([1, 1], [0, 1]),
        grey,
        [2, 2],
        "the rectangle of [0, 1] at [1, 1] must have a texel"
    );
    refused!(resize().rectangle([1, 0], [3, 1]), grey, [2, 2], "the rectangle of [3, 1] at [1, 0]");
    refused!(resize().rectangle([usize::MAX, 0], [2, 1]), grey, [2, 2], "the rectangle");
    Ok(())
}

#[test]
fn a_target_has_the_size_that_its_source_and_map_give() -> Result<()> {
    texture! { Layers<f32, D2Layered>; }
    let (grey, resize) = (Grey::host(&[0.0; 6], [3, 2])?, || Grey::resample(Resize::Stretch));
    refused!(
        resize(),
        &grey,
        [0, 2],
        "the target's extent is [0, 2], but must be [width, height], with no axis empty"
    );
    refused!(resize(), &grey, [2, 2, 1], "the target's extent is [2, 2, 1], but must be [width, height]");
    refused!(resize(), &grey, [1, 65_536], "the target has 65536 pixels along y, but the limit is 65535");
    refused!(
        Grey::resample(Remap(&[[0.0; 2]; 5])),
        &grey,
        [3, 2],
        "the map has 5 positions, but the target needs one for each of 6"
    );
    let layers = &Layers::host(&[0.0; 3], [1, 1, 3])?;
    refused!(
        Layers::resample(Resize::Crop),
        layers,
        [2, 2, 2],
        "the target's extent is [2, 2, 2], but must be [width, height, 3]"
    );
    let photo = &Photo::host(&[[0; 4]], [1, 1])?;
    refused!(
        Photo::resample(Resize::Crop).planar(),
        photo,
        [2, 2, 2],
        "the target has 2 channels, but the values need 3 or 4"
    );

    let batch = [grey, Grey::host(&[0.0; 6], [2, 3])?];
    refused!(resize(), &batch[..0], [2, 2, 0], "the batch is empty");
    refused!(resize(), &batch, [2, 2, 2], "source 1 of the batch is [2, 3], but the first is [3, 2]");
    refused!(
        resize().planar(),
        &batch[..1],
        [2, 2, 1],
        "the target's extent is [2, 2, 1], but must be [width, height, channels, 1]"
    );
    Ok(())
}

#[test]
fn numbers_are_finite_and_a_gradient_has_a_slope() -> Result<()> {
    let (grey, resize) = (&Grey::host(&[0.0], [1, 1])?, || Grey::resample(Resize::Stretch));
    refused!(resize().normalize([0.5], [0.0]), grey, [1, 1], "the scale is [inf, 1.0, 1.0, 1.0]");
    refused!(Grey::resample(Resize::Letterbox([f32::NAN; 4])), grey, [1, 1], "the letterbox's colour is");
    refused!(resize().filter(Nearest).with_gradient().planar(), grey, [1, 1, 3], "`Nearest` has no gradient");
    Ok(())
}

#[test]
fn a_spline_shrinks_only_without_antialiasing() -> Result<()> {
    let coefficients = &Grey::prefilter_on_cpu(&Grey::host(&[0.0; 6], [3, 2])?)?;
    let resize = || Grey::resample(Resize::Stretch).filter(ExactCubic);
    refused!(resize(), coefficients, [2, 2], "a B-spline cannot be antialiased");
    resize().antialias(false).on_cpu(coefficients, &mut Grid::<Vec<f32>, 2>::zeros([2, 2]))
}
