//! Many fetches in one call.

use bytemuck::Pod;
use texref_types::lanes::value;

use super::unit::fetches::{Fetches, Query, WIDE};
use super::unit::gradient::Gradients;
use super::unit::state::TextureUnit;
use crate::error::{Error, Result};

/// The fewest fetches that are worth handing to another thread.
#[cfg(feature = "rayon")]
const TASK: usize = 1 << 14;

/// Fills `values` with the fetch at each of `points`.
pub(crate) fn sample<P: Copy + Sync, V: Pod + Send>(
    unit: &TextureUnit<'_>,
    points: &[P],
    values: &mut [V],
    query: impl Fn(P) -> Query + Sync,
) -> Result<()> {
    in_tasks(points, values, |points, values| sample_here(unit, points, values, &query))
}

/// The same with gradients. Rows of probes differ in length, so they are not taken side by side.
pub(crate) fn sample_grad<P: Copy + Sync, V: Pod + Send>(
    unit: &TextureUnit<'_>,
    points: &[P],
    values: &mut [V],
    arguments: impl Fn(P) -> (Query, Gradients) + Sync,
) -> Result<()> {
    if !unit.is_anisotropic() {
        return sample(unit, points, values, |point| {
            let (query, gradients) = arguments(point);
            unit.at_level_of(query, gradients)
        });
    }
    in_tasks(points, values, |points, values| {
        for (&point, slot) in points.iter().zip(values) {
            let (query, gradients) = arguments(point);
            *slot = value(unit.sample_grad(query, gradients));
        }
    })
}

/// Hands `task` the same parts of both slices, until it has had all of them.
fn in_tasks<P: Sync, V: Send>(
    points: &[P],
    values: &mut [V],
    task: impl Fn(&[P], &mut [V]) + Sync,
) -> Result<()> {
    if points.len() != values.len() {
        return Err(Error::BatchLength { points: points.len(), values: values.len() });
    }
    #[cfg(feature = "rayon")]
    if points.len() > TASK {
        use rayon::prelude::*;
        let tasks = points.par_chunks(TASK).zip(values.par_chunks_mut(TASK));
        tasks.for_each(|(points, values)| task(points, values));
        return Ok(());
    }
    task(points, values);
    Ok(())
}

fn sample_here<P: Copy, V: Pod>(
    unit: &TextureUnit<'_>,
    points: &[P],
    values: &mut [V],
    query: &impl Fn(P) -> Query,
) {
    let mut fetches = Fetches::new();
    for (points, values) in points.chunks(WIDE).zip(values.chunks_mut(WIDE)) {
        for (lane, &point) in (0..WIDE).zip(points) {
            fetches.set(lane, query(point));
        }
        unit.sample_wide(&mut fetches);
        for (lane, slot) in (0..WIDE).zip(values) {
            *slot = value(fetches.get(lane));
        }
    }
}
