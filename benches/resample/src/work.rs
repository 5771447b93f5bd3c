//! The rows of the table, and their inputs. `peers.py` makes the same inputs.

use std::array::from_fn;
use std::f32::consts::TAU;

use Operation::*;

pub const FRAMES: usize = 16;
pub const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
pub const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
pub const PADDING: u8 = 114;

const SMALL_IMAGES: [[usize; 3]; 5] =
    [[33, 17, 1], [127, 95, 1], [301, 403, 1], [641, 479, 1], [1023, 577, 1]];
const SMALL_VOLUMES: [[usize; 3]; 5] =
    [[17, 19, 13], [33, 31, 29], [65, 47, 51], [91, 109, 91], [131, 127, 67]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Affine,
    Perspective,
    CoarseField,
    DenseMap,
    Shrink,
    Nv12Batch,
    VolumeAffine,
    VolumeCoarseField,
    VolumeDenseMap,
    Cubic,
    ExactCubic,
    Gradient,
    ExactGradient,
}

#[derive(Clone, Copy)]
pub enum Goal {
    /// The fastest peer's time over texref's.
    Ratio(f64),
    /// The share of a copy's bandwidth.
    Bandwidth(f64),
}

/// An image has a depth of 1.
pub struct Work {
    pub operation: Operation,
    pub source: [usize; 3],
    pub target: [usize; 3],
    pub goal: Goal,
}

/// Each operation at the sizes that have a goal of their own, and then at the small ones.
pub fn all() -> Vec<Work> {
    let (uhd, cube, cubes) = (&[[3840, 2160, 1]][..], &[[256; 3]][..], &[[256; 3], [512; 3]][..]);
    let operations = [
        (Affine, uhd, Goal::Ratio(2.0)),
        (Perspective, uhd, Goal::Ratio(2.0)),
        (CoarseField, uhd, Goal::Ratio(2.0)),
        (DenseMap, uhd, Goal::Bandwidth(0.9)),
        (Shrink, uhd, Goal::Ratio(2.0)),
        (Nv12Batch, &[[1920, 1080, 1]], Goal::Ratio(2.0)),
        (VolumeAffine, cubes, Goal::Ratio(2.5)),
        (VolumeCoarseField, cubes, Goal::Ratio(2.5)),
        (VolumeDenseMap, cubes, Goal::Ratio(2.5)),
        (Cubic, cube, Goal::Ratio(4.0)),
        (ExactCubic, cube, Goal::Ratio(1.5)),
        (Gradient, cube, Goal::Ratio(1.0)),
        (ExactGradient, cube, Goal::Ratio(0.8)),
    ];
    let (mut large, mut small) = (Vec::new(), Vec::new());
    for (operation, sizes, goal) in operations {
        for &source in sizes {
            let target = match operation {
                Shrink => [224, 224, 1],
                Nv12Batch => [640, 640, 1],
                _ => source,
            };
            large.push(Work { operation, source, target, goal });
        }
        for size @ [width, height, _] in if sizes[0][2] == 1 { SMALL_IMAGES } else { SMALL_VOLUMES } {
            let (source, target) = match operation {
                Shrink => (size, size.map(|length| (length / 3) | 1)),
                // The peers take only even frames.
                Nv12Batch => ([width + 1, height + 1, 1], [(width / 2) | 1, (width / 2) | 1, 1]),
                _ => (size, size),
            };
            small.push(Work { operation, source, target, goal: Goal::Ratio(0.9) });
        }
    }
    large.into_iter().chain(small).collect()
}

/// The value of each cell of a grid, x fastest.
fn tabulate<T>([width, height, depth]: [usize; 3], value: impl Fn([usize; 3]) -> T) -> Vec<T> {
    let mut values = Vec::with_capacity(width * height * depth);
    for (z, y) in (0..depth).flat_map(|z| (0..height).map(move |y| (z, y))) {
        values.extend((0..width).map(|x| value([x, y, z])));
    }
    values
}

impl Work {
    pub fn name(&self) -> String {
        let axes = if self.is_volume() { 3 } else { 2 };
        let [source, target] =
            [self.source, self.target].map(|size| size.map(|length| length.to_string())[..axes].join("x"));
        let to = if source == target { String::new() } else { format!(" to {target}") };
        format!("{:?} {source}{to}", self.operation)
    }

    pub fn is_volume(&self) -> bool {
        self.source[2] > 1
    }

    /// Whether the goal leaves out the copy into an array.
    pub fn is_judged_over_array(&self) -> bool {
        self.is_volume() && !matches!(self.operation, Cubic | ExactCubic)
    }

    /// Smooth waves from 0 to 1, so that two results differ little unless their geometry does.
    fn waves<T>(&self, texel: impl Fn(f32) -> T) -> Vec<T> {
        let waves: [Vec<f32>; 3] = from_fn(|axis| {
            (0..self.source[axis]).map(|index| (index as f32 * 0.01 * (axis + 3) as f32).sin()).collect()
        });
        tabulate(self.source, |[x, y, z]| texel(0.5 + (waves[0][x] + waves[1][y] + waves[2][z]) / 6.0))
    }

    pub fn pixels(&self) -> Vec<[u8; 4]> {
        self.waves(|value| [(value * 255.0) as u8; 4])
    }

    pub fn voxels(&self) -> Vec<f32> {
        self.waves(|value| value)
    }

    /// A packed NV12 frame of greys.
    pub fn frame(&self) -> Vec<u8> {
        let mut bytes = self.waves(|value| (value * 255.0) as u8);
        bytes.resize(bytes.len() * 3 / 2, 128);
        bytes
    }

    /// From the indices of an image's source to those of its target: a turn by 10° about the middle, or a tilt too.
    pub fn homography(&self) -> [[f64; 3]; 3] {
        let ([x, y, _], (sine, cosine)) = (self.middle(), 10f64.to_radians().sin_cos());
        let tilt = if self.operation == Perspective { 0.05 } else { 0.0 };
        [
            [cosine, sine, x - cosine * x - sine * y],
            [-sine, cosine, y + sine * x - cosine * y],
            [tilt / x, tilt / y, 1.0 - 2.0 * tilt],
        ]
    }

    /// The same for a volume: a turn by 10° about z, and one about x.
    pub fn volume_matrix(&self) -> [[f64; 4]; 3] {
        let (middle @ [x, y, z], (sin, cos)) = (self.middle(), 10f64.to_radians().sin_cos());
        let turn = [[cos, sin, 0.0], [-sin * cos, cos * cos, sin], [sin * sin, -sin * cos, cos]];
        from_fn(|row| {
            let [a, b, c] = turn[row];
            [a, b, c, middle[row] - a * x - b * y - c * z]
        })
    }

    fn middle(&self) -> [f64; 3] {
        self.source.map(|length| (length - 1) as f64 / 2.0)
    }

    /// A lens's radial distortion on a grid that spans the image. `cell` gets each cell's index and shift.
    pub fn lens<T>(&self, grid: [usize; 3], cell: impl Fn([f32; 2], [f32; 2]) -> T) -> Vec<T> {
        let middle = self.middle();
        tabulate(grid, |at| {
            let signed @ [u, v] = from_fn(|axis| 2.0 * at[axis] as f32 / (grid[axis] - 1) as f32 - 1.0);
            let shift = from_fn(|axis| 0.04 * (u * u + v * v) * signed[axis] * middle[axis] as f32);
            cell(from_fn(|axis| at[axis] as f32), shift)
        })
    }

    /// The same for a volume, with each axis bent by three voxels along the next.
    pub fn bends<T>(&self, grid: [usize; 3], cell: impl Fn([f32; 3], [f32; 3]) -> T) -> Vec<T> {
        let bends = grid.map(|count| {
            Vec::from_iter((0..count).map(|i| 3.0 * (TAU * i as f32 / (count - 1) as f32).sin()))
        });
        tabulate(grid, |[x, y, z]| {
            cell([x as f32, y as f32, z as f32], [bends[1][y], bends[2][z], bends[0][x]])
        })
    }

    /// The pixels at which results are compared. They are near the middle, because each peer has its own edges.
    pub fn probes(&self) -> Vec<usize> {
        let index = |probe: usize| {
            let [x, y, z] = from_fn(|axis| self.target[axis] * (24 + probe * (2 * axis + 1) % 16) / 64);
            (z * self.target[1] + y) * self.target[0] + x
        };
        (0..16).map(index).collect()
    }
}
