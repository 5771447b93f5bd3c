//! Kernels that compute.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};
use texref::kernel::math::*;
use texref::prelude::*;

pub const FUNCTIONS: usize = 32;

#[texref::kernel]
pub fn functions(index: u32, arguments: &[[f32; 3]], out: &mut [f32; FUNCTIONS]) {
    let [x, y, z] = arguments[index as usize];
    #[rustfmt::skip]
    let values = [
        sqrt(x), mul_add(x, y, z), floor(x), ceil(x), trunc(x), round_ties_even(x), round(x), fract(x),
        sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, y), tanh(x),
        exp(x), exp2(x), ln(x), log2(x), log10(x), powf(x, y), cbrt(x), hypot(x, y),
        rem(x, y), rem_euclid(x, y), from_f16(to_f16(x)), x * y + z, x / y, x as i32 as f32, x as u8 as f32,
        (f64::from(x) / f64::from(y)) as f32,
    ];
    *out = values;
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Encoded {
    pub packed: Rgb10A2,
    pub unsigned: [u16; 4],
    pub signed: [i16; 4],
    pub bytes: [u8; 4],
    pub signed_bytes: [i8; 4],
    pub srgb: [u8; 4],
    /// Of the numbers alone, since a NaN has no certain bits.
    pub halves: [f16; 4],
}

#[texref::kernel]
pub fn encode(index: u32, colors: &[[f32; 4]], out: &mut Encoded) {
    let color = colors[index as usize];
    *out = Encoded {
        packed: color.normalized(),
        unsigned: color.normalized(),
        signed: color.normalized(),
        bytes: color.normalized(),
        signed_bytes: color.normalized(),
        srgb: color.srgb(),
        halves: color.map(|channel| if channel.is_nan() { 0.0 } else { channel }).halves(),
    };
}

/// Uses a `no_std` crate, with its own square roots and sines.
#[texref::kernel]
pub fn turn(_: u32, angle: f32, point: &mut Vec3) {
    let turned = Quat::from_axis_angle(point.cross(Vec3::Y).normalize_or(Vec3::X), angle) * *point;
    *point = Mat3::from_rotation_z(point.length()).inverse() * turned;
}
