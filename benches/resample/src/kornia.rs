//! The operations that kornia-imgproc has.

use std::array::from_fn;
use std::sync::Arc;

use kornia_image::Image;
use kornia_imgproc::interpolation::{InterpolationMode, remap_u8};
use kornia_imgproc::preprocess::{Normalize, Preprocessor, ResizeMode, SourceFormat};
use kornia_imgproc::resize::resize_fast_u8_aa;
use kornia_imgproc::warp::{warp_affine_u8, warp_perspective_u8};
use texref::prelude::{CudaStream, f16};

use crate::timing::{Measured, Result, median, probe};
use crate::work::{DEVIATION, FRAMES, MEAN, Operation, PADDING, Work};

pub fn measure(stream: &Arc<CudaStream>, work: &Work) -> Result<Measured> {
    if work.operation == Operation::Nv12Batch {
        return frames(stream, work);
    }
    let [size, extent] = [work.source, work.target].map(|[width, height, _]| [width, height].into());
    let source = Image::<u8, 4>::new(size, work.pixels().into_flattened())?.to_cuda(stream)?;
    let mut target = Image::<u8, 4>::zeros_cuda(extent, stream)?;
    let matrix: [f32; 9] = from_fn(|index| work.homography()[index / 3][index % 3] as f32);
    let affine = from_fn(|index| matrix[index]);
    let microseconds = match work.operation {
        Operation::Affine => median(stream, &mut || Ok(warp_affine_u8(&source, &mut target, &affine)?)),
        Operation::Perspective => {
            median(stream, &mut || Ok(warp_perspective_u8(&source, &mut target, &matrix)?))
        }
        // Its bilinear resize is never antialiased.
        Operation::Shrink => median(stream, &mut || {
            Ok(resize_fast_u8_aa(&source, &mut target, InterpolationMode::Bicubic, true)?)
        }),
        _ => {
            let map = |axis: usize| {
                Image::new(extent, work.lens(work.target, |at, shift| at[axis] + shift[axis]))?
                    .to_cuda(stream)
            };
            let (x, y) = (map(0)?, map(1)?);
            median(stream, &mut || Ok(remap_u8(&source, &mut target, &x, &y, InterpolationMode::Bilinear)?))
        }
    }?;
    Ok(Measured { microseconds, values: probe(work, target.as_cudaslice().ok_or("no slice")?, 4, 255.0)? })
}

fn frames(stream: &Arc<CudaStream>, work: &Work) -> Result<Measured> {
    let preprocessor = Preprocessor::builder()
        .source_format(SourceFormat::Nv12)
        .mode(ResizeMode::Letterbox)
        .pad_value(PADDING)
        .normalize(Normalize::MeanStd { mean: MEAN, std: DEVIATION })
        .build_cuda(stream.clone())?;
    let (packed, [width, height, _]) = (work.frame(), work.source);
    let frames = (0..FRAMES).map(|_| Ok(stream.clone_htod(&packed)?)).collect::<Result<Vec<_>>>()?;
    let frames = Vec::from_iter(&frames);
    let mut target =
        kornia_tensor::zeros_cuda::<f16, 4>([FRAMES, 3, work.target[1], work.target[0]], stream)?;
    let microseconds =
        median(stream, &mut || Ok(preprocessor.run_raw_batch_f16(&frames, width, height, &mut target)?))?;
    let values = probe(work, target.as_cudaslice().ok_or("no slice")?, 1, DEVIATION[0].recip())?;
    Ok(Measured { microseconds, values })
}
