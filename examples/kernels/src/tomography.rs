//! Cone-beam CT. The volume fills -1..1 on each axis, and the source circles the z axis.

use core::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use texref::kernel::Extent;
use texref::kernel::math::{sin_cos, sqrt};
use texref::prelude::*;

texture! {
    pub Volume<f32, D3> { coords: Normalized, address_mode: Border, filter_mode: Linear }
    /// One layer for each angle, addressed in pixels.
    pub Views<f32, D2Layered> { address_mode: UnnormalizedBorder, filter_mode: Linear }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ellipsoid {
    pub centre: Vec3,
    pub radii: Vec3,
    /// What it adds inside.
    pub density: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scanner {
    /// The source's distance from the axis.
    pub source: f32,
    /// A pixel's width, as if the detector passed through the axis.
    pub pixel: f32,
}

/// The centre of a cell, counted from the middle of `count` cells.
#[inline]
pub fn centred(index: u32, count: u32) -> f32 {
    index as f32 + 0.5 - count as f32 / 2.0
}

/// glam's own has a square root in software.
#[inline]
fn length(vector: Vec3) -> f32 {
    sqrt(vector.length_squared())
}

/// Fills the volume with the sum of the ellipsoids.
#[texref::kernel]
pub fn draw(voxel: [u32; 3], extent: Extent<3>, parts: &[Ellipsoid], density: &mut f32) {
    let point = 2.0 * Vec3::from(extent.centre(voxel)) - 1.0;
    let is_inside = |part: &&Ellipsoid| ((point - part.centre) / part.radii).length_squared() < 1.0;
    *density = parts.iter().filter(is_inside).fold(0.0, |sum, part| sum + part.density);
}

/// Integrates the density from the source to each pixel. Outside the volume, the border reads as air.
#[texref::kernel]
pub fn project(
    [x, y, view]: [u32; 3],
    extent: Extent<3>,
    volume: Tex<Volume>,
    scanner: Scanner,
    out: &mut f32,
) {
    let (Extent([width, height, views]), Scanner { source, pixel }) = (extent, scanner);
    let (sine, cosine) = sin_cos(TAU * view as f32 / views as f32);
    let (u, v) = (centred(x, width) * pixel, centred(y, height) * pixel);
    let ray = Vec3::new(-source * cosine - u * sine, -source * sine + u * cosine, v);
    let (ray, [side, ..]) = (ray / length(ray), volume.extent());
    let step = 1.0 / side as f32;
    // Normalized coordinates are half as large as the scanner's.
    let start = (Vec3::new(cosine, sine, 0.0) * source + ray * (source - 1.0 + step / 2.0)) / 2.0 + 0.5;
    let samples =
        (0..2 * side).map(|index| volume.sample((start + ray * (step / 2.0) * index as f32).into()));
    *out = samples.sum::<f32>() * step;
}

/// Weights each pixel by the cosine of its ray, and convolves each row with the Shepp-Logan ramp.
#[texref::kernel]
pub fn filter([x, y, view]: [u32; 3], views: Tex<Views>, scanner: Scanner, out: &mut f32) {
    let ([width, height, _], Scanner { source, pixel }) = (views.extent(), scanner);
    let mut sum = 0.0;
    for column in 0..width {
        let ray = Vec3::new(source, centred(column, width) * pixel, centred(y, height) * pixel);
        let distance = column as f32 - x as f32;
        sum +=
            views.fetch([column, y], view) * source / length(ray) * 2.0 / (1.0 - 4.0 * distance * distance);
    }
    *out = sum / (PI * PI * pixel);
}

/// Adds the views from `first` up to `end` to each voxel. The hardware interpolates on the detector, and reads zero
/// beside it.
#[texref::kernel]
pub fn back_project(
    voxel: [u32; 3],
    extent: Extent<3>,
    filtered: Tex<Views>,
    [first, end]: [u32; 2],
    scanner: Scanner,
    density: &mut f32,
) {
    let ([width, height, views], Scanner { source, pixel }) = (filtered.extent(), scanner);
    let (point, angle) = (2.0 * Vec3::from(extent.centre(voxel)) - 1.0, TAU / views as f32);
    let mut sum = 0.0;
    for view in first..end {
        let (sine, cosine) = sin_cos(angle * view as f32);
        let zoom = source / (source - point.x * cosine - point.y * sine);
        let (u, v) = (zoom * (point.y * cosine - point.x * sine) / pixel, zoom * point.z / pixel);
        sum += zoom * zoom * filtered.sample([u + width as f32 / 2.0, v + height as f32 / 2.0], view);
    }
    *density += sum * PI / views as f32;
}
