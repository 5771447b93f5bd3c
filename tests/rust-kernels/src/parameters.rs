//! Kernels that take each kind of parameter.

use bytemuck::{Pod, Zeroable};
use texref::kernel::{Extent, Table, Video};
use texref::prelude::*;

texture! { pub Strip<f32, D1>; }

/// Its fields have every alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Mixed {
    pub wide: u128,
    pub double: f64,
    pub single: f32,
    pub short: i16,
    pub bytes: [u8; 2],
}

/// Gives back what it is given.
#[texref::kernel]
pub fn echo(
    index: u32,
    byte: u8,
    _: (),
    mixed: Mixed,
    Extent([count]): Extent<1>,
    more: &[Mixed],
    out: &mut Mixed,
) {
    let own = Mixed { short: count as i16, bytes: [byte, more.len() as u8], ..mixed };
    *out = more.get(index as usize).copied().unwrap_or(own);
}

/// The last texel of each slot's texture, from slot -1 on, or the table's length below zero where there is none.
#[texref::kernel]
pub fn last_texels(index: u32, strips: Table<Strip>, out: &mut f32) {
    let last = |strip: &Tex<Strip>| strip.fetch([strip.extent()[0] - 1]);
    *out = strips.get(index as i32 - 1).map_or(-(strips.len() as f32), last);
}

/// Panics for a slot that has no texture.
#[texref::kernel]
pub fn first_texels(slot: u32, strips: Table<Strip>, out: &mut f32) {
    *out = strips[slot].fetch([0]);
}

/// Panics past the end of `values`.
#[texref::kernel]
pub fn add(index: u32, values: &[f32], sum: &mut f32) {
    *sum += values[index as usize];
}

/// Takes long, so that a launch on another stream would overtake it.
#[texref::kernel]
pub fn slowly(_: u32, strip: Tex<Strip>, rounds: u32, out: &mut f32) {
    let mut value = 0.0;
    for _ in 0..rounds {
        value = strip.sample([value * 0.0]);
    }
    *out = value;
}

/// The frame at twice its size, from its corner on.
#[texref::kernel]
pub fn enlarge([x, y]: [u32; 2], frame: Video, out: &mut [f32; 3]) {
    let [width, height] = frame.extent();
    assert!(x < 2 * width && y < 2 * height);
    *out = frame.rgb([x as f32 * 0.5, y as f32 * 0.5]);
}
