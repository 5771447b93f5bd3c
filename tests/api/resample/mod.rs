//! Resampling. The CPU's results are held to other libraries and to plain arithmetic, and the GPU's to the CPU's.

mod gpu;
mod gpu_targets;
mod libraries;
mod refusals;
mod splines;
mod targets;

use texref::prelude::*;

texture! {
    Photo<[u8; 4], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    Grey<f32, D2> { filter_mode: Linear }
    Scan<f32, D3> { filter_mode: Linear }
}

/// From 0 to 1.
fn floats(count: usize) -> Vec<f32> {
    Vec::from_iter((0..count).map(|_| fastrand::f32()))
}

/// NaN if any is.
fn largest_difference(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}
