//! Many fetches in one call.

use bytemuck::Pod;

use super::unit::fetches::{Fetches, Query, WIDE, value};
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
    if points.len() != values.len() {
        return Err(Error::BatchLength { points: points.len(), values: values.len() });
    }
    #[cfg(feature = "rayon")]
    if points.len() > TASK {
        use rayon::prelude::*;
        let tasks = points.par_chunks(TASK).zip(values.par_chunks_mut(TASK));
        tasks.for_each(|(points, values)| sample_here(unit, points, values, &query));
        return Ok(());
    }
    sample_here(unit, points, values, &query);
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
