//! How a call is timed, and its result sampled. `peers.py` times in the same way.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use texref::bytemuck::Pod;
use texref::cudarc::driver::DeviceRepr;
use texref::prelude::*;

use crate::work::Work;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BATCHES: usize = 7;
const BATCH_MICROSECONDS: f64 = 4000.0;

/// A time, and the values at the work's probes. There are none if the result is not comparable.
pub struct Measured {
    pub microseconds: f64,
    pub values: Vec<f32>,
}

/// The time of one of that many queued calls, in microseconds.
pub fn batch(stream: &CudaStream, calls: usize, call: &mut dyn FnMut() -> Result<()>) -> Result<f64> {
    stream.synchronize()?;
    let start = Instant::now();
    (0..calls).try_for_each(|_| call())?;
    stream.synchronize()?;
    Ok(start.elapsed().as_secs_f64() * 1e6 / calls as f64)
}

/// The median of several batches, after a call that warms up.
pub fn median(stream: &CudaStream, call: &mut dyn FnMut() -> Result<()>) -> Result<f64> {
    call()?;
    let calls = ((BATCH_MICROSECONDS / batch(stream, 2, call)?) as usize).clamp(3, 200);
    let mut times = (0..BATCHES).map(|_| batch(stream, calls, call)).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[BATCHES / 2])
}

/// The bytes that a large copy reads and writes in a microsecond.
pub fn bandwidth(stream: &Arc<CudaStream>) -> Result<f64> {
    let (source, mut target) = (stream.alloc_zeros::<u8>(1 << 29)?, stream.alloc_zeros::<u8>(1 << 29)?);
    Ok(2.0 * source.len() as f64 / median(stream, &mut || Ok(stream.memcpy_dtod(&source, &mut target)?))?)
}

/// The numbers of each probed pixel, which has `stride` of them, as shares of `unit`.
pub fn probe<T: DeviceRepr + Pod + Into<f32>>(
    work: &Work,
    target: &CudaSlice<T>,
    stride: usize,
    unit: f32,
) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    for index in work.probes() {
        let pixel = target.stream().clone_dtoh(&target.slice(index * stride..(index + 1) * stride))?;
        values.extend(pixel.into_iter().map(|number| number.into() / unit));
    }
    Ok(values)
}

/// Makes an error of a panic, which is how cudarc reports a missing library.
pub fn caught<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("it panicked".into()))
}
