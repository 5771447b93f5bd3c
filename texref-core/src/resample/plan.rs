//! From a resampling's settings, its source's size and its target's extent to a job. It is the same for both sides.

use std::array::from_fn;

use texref_resample::job::{Channel, Job, Lookup, Weights};
use texref_resample::variant::Depth;
use texref_resample::warp::FAR;
use texref_types::{AddressMode, CoordMode, Descriptor, FilterMode, ShapeKind};

use super::filters::AnyFilter;
use super::maps::{Geometry, Positions, Resize};
use super::matrix::Matrix;
use crate::error::Result;
use crate::error::resample::ResampleError;

/// The longest axes of a target. A float names each pixel's centre, and a launch may have a block for each row.
const LONGEST: [usize; 3] = [1 << 20, 65_535, 65_535];

/// What a [`Resampler`](super::Resampler) has been told, but for its map.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub shape: ShapeKind,
    /// The channels of a sample.
    pub channels: usize,
    pub filter: Option<AnyFilter>,
    /// That of the declaration.
    pub declared_filter: FilterMode,
    pub antialias: bool,
    /// Its origin and its extent.
    pub rectangle: Option<[[usize; 3]; 2]>,
    pub positions: Positions,
    pub scale: [f32; 4],
    pub bias: [f32; 4],
    pub srgb: Option<bool>,
    pub is_planar: bool,
    pub has_gradient: bool,
}

/// Which arithmetic a job needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Work {
    Sample,
    Differentiate,
    Resize,
}

/// A target, as its caller gave it.
pub(super) struct Target<'a> {
    pub extent: &'a [usize],
    /// The type of its channels, and how many an element has.
    pub element: (Channel, usize),
}

impl Settings {
    /// The defaults.
    pub fn new(shape: ShapeKind, channels: usize, declared_filter: FilterMode) -> Self {
        Self {
            shape,
            channels,
            filter: None,
            declared_filter,
            antialias: true,
            rectangle: None,
            positions: Positions::Texels,
            scale: [1.0; 4],
            bias: [0.0; 4],
            srgb: None,
            is_planar: false,
            has_gradient: false,
        }
    }

    pub fn rank(&self) -> usize {
        self.shape.rank()
    }

    /// The filter that takes effect.
    pub fn filter(&self, map: &Geometry) -> AnyFilter {
        let is_resize = matches!(map, Geometry::Resize(_));
        self.filter.unwrap_or(match self.declared_filter {
            FilterMode::Linear if !is_resize || !self.antialias => {
                AnyFilter { weights: Weights::Hardware, blends: true }
            }
            FilterMode::Point if !is_resize && !self.has_gradient => {
                AnyFilter { weights: Weights::Hardware, blends: false }
            }
            _ => AnyFilter { weights: Weights::Tent, blends: false },
        })
    }

    /// Whether a source's values are encoded as sRGB. By default, integers are stored as the source's were.
    pub fn encodes(&self, is_decoded: bool, job: &Job) -> bool {
        self.srgb
            .unwrap_or(is_decoded && !self.has_gradient && matches!(job.channel, Channel::U8 | Channel::U16))
    }

    /// `batch` is the length of the batch, if the source is one.
    pub fn plan(
        &self,
        map: Geometry,
        (size, address): ([u32; 3], [AddressMode; 3]),
        batch: Option<usize>,
        target: Target<'_>,
    ) -> Result<Plan> {
        let (extent, channels) = self.layout(size, batch, &target)?;
        let [origin, span] = self.rectangle(size)?.map(|point| point.map(|length| length as f64));
        let AnyFilter { weights, blends } = self.filter(&map);
        let is_nearest = weights == Weights::Hardware && !blends;
        if self.has_gradient && is_nearest {
            return Err(ResampleError::NoGradient.into());
        }
        // Beyond the outer samples, a clamped texture has only their coefficients, which are not their values.
        let ends = from_fn(|axis| match address[axis] {
            AddressMode::Clamp if weights.is_spline() => [0.5, size[axis] as f32 - 0.5],
            _ => [-FAR, FAR],
        });
        let mut job = Job {
            extent,
            size,
            lookup: Lookup::Centre,
            matrix: [[0.0; 4]; 3],
            field_step: [0.0; 3],
            field_gain: [1.0; 3],
            window: extent.map(|length| [0, length]),
            fill: [0.0; 4],
            weights,
            is_nearest,
            ends,
            stretch: [[1.0; 2]; 3],
            scale: finite("scale", self.scale)?,
            bias: finite("bias", self.bias)?,
            channel: target.element.0,
            channels: channels as u32,
        };
        let matrix = self.place(map, span, &mut job)?.then(self.along_blended(|axis| [1.0, origin[axis]]));
        // Its scale is free, and an affine map's is the last row's constant.
        let divisor = if job.lookup == Lookup::Projected {
            matrix.0[3].iter().fold(0.0, |most, x| x.abs().max(most))
        } else {
            matrix.0[3][3]
        };
        let rows = [0, 1, if self.rank() == 3 { 2 } else { 3 }];
        job.matrix = rows.map(|row| matrix.0[row].map(|factor| (factor / divisor) as f32));
        if !job.matrix.as_flattened().iter().all(|factor| factor.is_finite()) {
            return Err(ResampleError::Matrix.into());
        }

        let shrinks = job.stretch.iter().any(|&[stretch, _]| stretch > 1.0);
        let is_resize = matches!(map, Geometry::Resize(_));
        let work = match weights {
            _ if self.has_gradient => Work::Differentiate,
            _ if !is_resize || !self.antialias || is_nearest => Work::Sample,
            Weights::Tent | Weights::CatmullRom => Work::Resize,
            _ if shrinks && weights.is_spline() => return Err(ResampleError::SplineShrinks.into()),
            _ if shrinks => Work::Resize,
            _ => Work::Sample,
        };
        if work == Work::Resize && blends {
            job.weights = Weights::Tent;
        }
        let depth = depth_of(self.shape);
        // Coefficients were made for their address modes.
        let clamps = is_resize && !weights.is_spline();
        Ok(Plan { job, work, depth, blends: blends && work != Work::Resize, clamps })
    }

    /// The target's pixels along x, y and z, and its channels.
    fn layout(&self, size: [u32; 3], batch: Option<usize>, target: &Target<'_>) -> Result<([u32; 3], usize)> {
        let count = batch.or((self.shape == ShapeKind::D2Layered).then_some(size[2] as usize));
        let (rank, planar) = (self.rank(), usize::from(self.is_planar));
        let axes = rank + planar + usize::from(count.is_some());
        let found = target.extent;
        if found.len() != axes || found.contains(&0) || count.is_some_and(|count| found[axes - 1] != count) {
            let names = ["width", "height", "depth"][..rank].iter().chain(&["channels"][..planar]);
            let expected = names.map(|&name| name.to_owned()).chain(count.map(|count| count.to_string()));
            let expected = Vec::from_iter(expected).join(", ");
            return Err(ResampleError::TargetExtent { found: found.to_vec(), expected }.into());
        }
        let extent = [found[0], found[1], if rank == 3 { found[2] } else { count.unwrap_or(1) }];
        if let Some(axis) = (0..3).find(|&axis| extent[axis] > LONGEST[axis]) {
            let (value, limit) = (extent[axis], LONGEST[axis]);
            return Err(ResampleError::TargetTooLarge { axis: ['x', 'y', 'z'][axis], value, limit }.into());
        }
        let channels = if self.is_planar { found[rank] } else { target.element.1 };
        let (allowed, expected) = match self.channels {
            _ if self.has_gradient && rank == 3 => (4..=4, "4"),
            _ if self.has_gradient => (3..=4, "3 or 4"),
            1 => (1..=1, "1"),
            2 => (2..=2, "2"),
            _ => (3..=4, "3 or 4"),
        };
        if !allowed.contains(&channels) {
            return Err(ResampleError::Channels { found: channels, expected }.into());
        }
        Ok((extent.map(|length| length as u32), channels))
    }

    fn rectangle(&self, size: [u32; 3]) -> Result<[[usize; 3]; 2]> {
        let (size, rank) = (size.map(|length| length as usize), self.rank());
        let rectangle @ [origin, extent] = self.rectangle.unwrap_or([[0; 3], size]);
        if (0..rank).all(|axis| extent[axis] > 0 && origin[axis].saturating_add(extent[axis]) <= size[axis]) {
            return Ok(rectangle);
        }
        let [origin, extent, source_extent] = [origin, extent, size].map(|point| point[..rank].to_vec());
        Err(ResampleError::Rectangle { origin, extent, source_extent }.into())
    }

    /// A factor and a shift along each blended axis.
    fn along_blended(&self, along: impl Fn(usize) -> [f64; 2]) -> Matrix {
        Matrix::scaling(|axis| if axis < self.rank() { along(axis) } else { [1.0, 0.0] })
    }

    /// Gives the job its map. Returns the matrix from what it looks up to positions in a rectangle of that span.
    fn place(&self, map: Geometry, span: [f64; 3], job: &mut Job) -> Result<Matrix> {
        let extent = job.extent.map(f64::from);
        let line = |length: f64| match self.positions {
            Positions::Texels => [1.0, 0.0],
            Positions::Indices => [1.0, 0.5],
            Positions::Signed => [length / 2.0; 2],
        };
        let to_texels = |lengths: [f64; 3]| self.along_blended(|axis| line(lengths[axis]));
        let from_pixels = self.along_blended(|axis| {
            let [factor, shift] = line(extent[axis]);
            [factor.recip(), -shift / factor]
        });
        let pulled = |forwards: Matrix| from_pixels.then(forwards.inverse()).then(to_texels(span));
        Ok(match map {
            Geometry::Resize(resize) => self.resize(resize, span, job)?,
            Geometry::Affine(matrix) => pulled(matrix),
            Geometry::Perspective(matrix) => {
                job.lookup = Lookup::Projected;
                pulled(matrix)
            }
            Geometry::Listed(value) => {
                let expected = job.extent[..self.rank()].iter().map(|&length| length as usize).product();
                if value != expected {
                    return Err(ResampleError::MapLength { value, expected }.into());
                }
                job.lookup = Lookup::Listed;
                to_texels(span)
            }
            Geometry::Displaced(field) => {
                job.lookup = Lookup::Displaced;
                job.field_step =
                    from_fn(|axis| (f64::from(field[axis] - 1) / (extent[axis] - 1.0).max(1.0)) as f32);
                job.field_gain = from_fn(|axis| line(extent[axis])[0] as f32);
                from_pixels.then(to_texels(span))
            }
        })
    }

    fn resize(&self, resize: Resize, span: [f64; 3], job: &mut Job) -> Result<Matrix> {
        let (extent, rank) = (job.extent.map(f64::from), self.rank());
        let steps = (0..rank).map(|axis| span[axis] / extent[axis]);
        let (least, most) = (steps.clone().fold(f64::MAX, f64::min), steps.fold(0.0, f64::max));
        let mut lines = [[1.0, 0.0]; 3];
        for axis in 0..rank {
            lines[axis] = match resize {
                Resize::Stretch => [span[axis] / extent[axis], 0.0],
                Resize::Crop => [least, (span[axis] - least * extent[axis]) / 2.0],
                Resize::Letterbox(fill) => {
                    let shown = ((span[axis] / most).round() as u32).clamp(1, job.extent[axis]);
                    let (first, step) = ((job.extent[axis] - shown) / 2, span[axis] / f64::from(shown));
                    (job.window[axis], job.fill) = ([first, shown], finite("letterbox's colour", fill)?);
                    [step, -step * f64::from(first)]
                }
            };
            let stretch = lines[axis][0].max(1.0);
            job.stretch[axis] = [stretch as f32, stretch.recip() as f32];
        }
        Ok(Matrix::scaling(|axis| lines[axis]))
    }
}

fn finite(what: &'static str, values: [f32; 4]) -> Result<[f32; 4]> {
    if values.iter().all(|value| value.is_finite()) {
        Ok(values)
    } else {
        Err(ResampleError::NotFinite { what, values }.into())
    }
}

/// A job, and how its source is to be read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub job: Job,
    pub work: Work,
    pub depth: Depth,
    /// Whether the texture unit blends.
    pub blends: bool,
    /// Whether the edge extends, whatever the address modes are.
    pub clamps: bool,
}

/// The texture that reads the first level of `declared` with that filter.
pub(super) fn sampled_as(mut declared: Descriptor, blends: bool, clamps: bool) -> Descriptor {
    let sampler = &mut declared.sampler;
    sampler.filter = if blends { FilterMode::Linear } else { FilterMode::Point };
    (sampler.level_bias, sampler.max_anisotropy) = (0.0, 1);
    if sampler.mipmap_filter.is_some() {
        (sampler.mipmap_filter, sampler.level_clamp) = (Some(FilterMode::Point), [0.0; 2]);
    }
    if clamps {
        sampler.address = [AddressMode::Clamp; 3];
    }
    declared
}

pub(super) fn depth_of(shape: ShapeKind) -> Depth {
    match shape {
        ShapeKind::D3 => Depth::Slices,
        ShapeKind::D2Layered => Depth::Layers,
        _ => Depth::Batch,
    }
}

/// The coordinates that one texel of that texture spans along each axis.
pub(super) fn texel_size(descriptor: &Descriptor, size: [u32; 3]) -> [f32; 3] {
    let is_normalized = descriptor.sampler.coords == CoordMode::Normalized;
    size.map(|length| if is_normalized { (length as f32).recip() } else { 1.0 })
}
