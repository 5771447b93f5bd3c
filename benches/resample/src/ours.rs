//! Each operation in texref.

use std::sync::Arc;

use texref::kernel::{Grid, upload};
use texref::prelude::*;
use texref::resample::*;
use texref::video::*;

use crate::timing::{Result, batch, median, probe};
use crate::work::{DEVIATION, FRAMES, MEAN, Operation, PADDING, Work};

texture! {
    Photo<[u8; 4], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    Scan<f32, D3> { filter_mode: Linear }
}

/// How the source reaches a launch.
#[derive(Clone, Copy)]
enum Route {
    /// It is in an array already.
    Kept,
    /// It is copied from linear memory into an array that is kept.
    Copied,
    /// Its linear memory is sampled.
    InPlace,
}

/// In microseconds.
#[derive(Default)]
pub struct Times {
    pub kept: f64,
    pub copied: f64,
    /// A texture cannot read volumes or misaligned rows in place.
    pub in_place: Option<f64>,
    pub values: Vec<f32>,
}

pub struct Ours<'a> {
    pub stream: &'a Arc<CudaStream>,
    pub work: &'a Work,
    /// Whether to time only one call over a kept array, with no warming up.
    pub is_first_call: bool,
}

impl Ours<'_> {
    pub fn measure(&self) -> Result<Times> {
        match self.work.operation {
            Operation::Nv12Batch => self.frames(),
            _ if self.work.is_volume() => self.volume(),
            _ => self.image(),
        }
    }

    fn time(&self, is_aligned: bool, call: &mut dyn FnMut(Route) -> texref::Result<()>) -> Result<Times> {
        if self.is_first_call {
            return Ok(Times {
                kept: batch(self.stream, 1, &mut || Ok(call(Route::Kept)?))?,
                ..Times::default()
            });
        }
        let mut time = |route| median(self.stream, &mut || Ok(call(route)?));
        let (kept, copied) = (time(Route::Kept)?, time(Route::Copied)?);
        let in_place = is_aligned.then(|| time(Route::InPlace)).transpose()?;
        Ok(Times { kept, copied, in_place, values: Vec::new() })
    }

    fn image(&self) -> Result<Times> {
        let (stream, work, [width, height, _]) = (self.stream, self.work, self.work.source);
        let (linear, extent) = (upload(stream, &work.pixels())?, [work.target[0], work.target[1]]);
        let rows = linear.as_pitched([width, height], Pitch::Texels(width))?;
        let is_aligned = Photo::object(stream, &rows).is_ok();
        let mut array = CudaArray::<[u8; 4], D2>::from_slice(stream, [width, height], &linear)?;
        let mut bytes = stream.alloc_zeros::<u8>(4 * extent[0] * extent[1])?;
        let mut target = Grid::new(bytes.as_texels_mut::<[u8; 4]>()?, extent);
        macro_rules! time {
            ($map:expr) => {{
                let resampler = Photo::resample($map).positions(Positions::Indices);
                self.time(is_aligned, &mut |route| match route {
                    Route::InPlace => resampler.launch(stream, &rows, &mut target),
                    Route::Kept => resampler.launch(stream, &array, &mut target),
                    Route::Copied => {
                        array.copy_from(stream, &linear)?;
                        resampler.launch(stream, &array, &mut target)
                    }
                })?
            }};
        }
        let matrix = work.homography();
        let times = match work.operation {
            Operation::Affine => time!(Affine::new([matrix[0], matrix[1]])),
            Operation::Perspective => time!(Perspective::new(matrix)),
            Operation::CoarseField => {
                let shifts = work.lens([65, 37, 1], |_, shift| shift);
                let field = CudaArray::<[f32; 2], D2>::from_slice(stream, [65, 37], &shifts)?;
                time!(Displace(&field))
            }
            Operation::DenseMap => {
                let map = upload(stream, &work.lens(work.target, |[x, y], [dx, dy]| [x + dx, y + dy]))?;
                time!(Remap(&map))
            }
            _ => time!(Resize::Stretch),
        };
        Ok(Times { values: probe(work, &bytes, 4, 255.0)?, ..times })
    }

    fn frames(&self) -> Result<Times> {
        let (stream, work, [width, height, _]) = (self.stream, self.work, self.work.source);
        let space =
            ColorSpace { matrix: ColorMatrix::Bt601, range: ColorRange::Limited, siting: ChromaSiting::Left };
        let (packed, size) = (work.frame(), [width, height]);
        let (mut linear, mut in_place, mut arrays) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..FRAMES {
            let slice = upload(stream, &packed)?;
            let (luma, chroma) =
                (CudaArray::zeros(stream, size)?, CudaArray::zeros(stream, size.map(|n| n / 2))?);
            let mut frame =
                ArrayFrame::<Nv12>::from_planes(luma, chroma, space).map_err(|refusal| refusal.error)?;
            frame.copy_from(stream, &slice)?;
            in_place.extend(VideoFrame::<Nv12>::from_device_slice(
                slice.try_clone()?,
                size,
                Pitch::Bytes(width),
                space,
            ));
            linear.push(slice);
            arrays.push(frame);
        }
        let extent = [work.target[0], work.target[1], 3, FRAMES];
        let mut target = Grid::new(stream.alloc_zeros::<f16>(extent.iter().product())?, extent);
        let letterbox = Resize::Letterbox([f32::from(PADDING) / 255.0; 4]);
        let resampler = Nv12::resample(letterbox).antialias(false).normalize(MEAN, DEVIATION).planar();
        let times = self.time(in_place.len() == FRAMES, &mut |route| match route {
            Route::InPlace => resampler.launch(stream, &in_place, &mut target),
            Route::Kept => resampler.launch(stream, &arrays, &mut target),
            Route::Copied => {
                arrays
                    .iter_mut()
                    .zip(&linear)
                    .try_for_each(|(frame, slice)| frame.copy_from(stream, slice))?;
                resampler.launch(stream, &arrays, &mut target)
            }
        })?;
        Ok(Times { values: probe(work, &target.into_inner(), 1, DEVIATION[0].recip())?, ..times })
    }

    fn volume(&self) -> Result<Times> {
        let (stream, work, size) = (self.stream, self.work, self.work.source);
        let linear = upload(stream, &work.voxels())?;
        let mut array = CudaArray::<f32, D3>::from_slice(stream, size, &linear)?;
        let has_gradient = matches!(work.operation, Operation::Gradient | Operation::ExactGradient);
        let stride = if has_gradient { 4 } else { 1 };
        let mut floats = stream.alloc_zeros::<f32>(stride * linear.len())?;
        macro_rules! time {
            ($resampler:expr, $element:ty, $source:expr) => {{
                let resampler = $resampler.positions(Positions::Indices);
                let mut target = Grid::new(floats.as_texels_mut::<$element>()?, size);
                self.time(false, &mut |route| {
                    if let Route::Copied = route {
                        array.copy_from(stream, &linear)?;
                    }
                    resampler.launch(stream, &$source, &mut target)
                })?
            }};
        }
        let turn = Scan::resample(Affine::of_volume(work.volume_matrix()));
        let times = match work.operation {
            Operation::VolumeCoarseField => {
                let shifts = work.bends([33; 3], |_, [x, y, z]| [x, y, z, 0.0]);
                let field = CudaArray::<[f32; 4], D3>::from_slice(stream, [33; 3], &shifts)?;
                time!(Scan::resample(Displace(&field)), f32, array)
            }
            Operation::VolumeDenseMap => {
                let map =
                    upload(stream, &work.bends(size, |[x, y, z], [dx, dy, dz]| [x + dx, y + dy, z + dz]))?;
                time!(Scan::resample(Remap(&map)), f32, array)
            }
            Operation::Cubic => time!(turn.filter(Cubic), f32, Scan::prefilter(stream, &array)?),
            Operation::ExactCubic => time!(turn.filter(ExactCubic), f32, Scan::prefilter(stream, &array)?),
            Operation::Gradient => time!(turn.filter(HardwareLinear).with_gradient(), [f32; 4], array),
            Operation::ExactGradient => time!(turn.filter(ExactLinear).with_gradient(), [f32; 4], array),
            _ => time!(turn, f32, array),
        };
        Ok(Times { values: probe(work, &floats, stride, 1.0)?, ..times })
    }
}
