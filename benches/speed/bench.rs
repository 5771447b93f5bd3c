//! Times two ways to do the same work, and prints them as a row of a Markdown table.

use std::error::Error;
use std::fmt::Display;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use texref::bytemuck::{self, Pod};
use texref::prelude::*;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Each row is sampled for this long, and at least `MIN_SAMPLES` times.
const SAMPLING_TIME: Duration = Duration::from_millis(80);
const MIN_SAMPLES: usize = 5;
/// A mean must take in many of the scheduler's turns.
const SITUATION_TIME: Duration = Duration::from_millis(600);

/// The target where the driver's own call is the best there is.
pub const NO_LOSS: f64 = 0.95;

/// One comparison.
pub struct Row {
    name: String,
    against: &'static str,
    target: Option<f64>,
    bytes: Option<usize>,
    calls: u32,
}

impl Row {
    /// `against` says what the baseline does.
    pub fn new(name: impl Into<String>, against: &'static str) -> Self {
        Self { name: name.into(), against, target: None, bytes: None, calls: 1 }
    }

    /// The least ratio of the baseline's time to texref's that is aimed for.
    pub fn target(self, ratio: f64) -> Self {
        Self { target: Some(ratio), ..self }
    }

    /// The bytes that one call moves, to show texref's rate.
    pub fn bytes(self, bytes: usize) -> Self {
        Self { bytes: Some(bytes), ..self }
    }

    /// Times this many calls in a row, before the one wait for the stream that ends each sample.
    pub fn calls(self, calls: u32) -> Self {
        Self { calls, ..self }
    }
}

pub struct Bench {
    stream: Option<Arc<CudaStream>>,
    filters: Vec<String>,
    /// What the rows' names end with, while they are timed on a host that is not idle.
    situation: Option<String>,
    missed: Vec<String>,
    failures: usize,
}

impl Bench {
    pub fn new(context: Option<&Arc<CudaContext>>, filters: Vec<String>) -> Result<Self> {
        let gpu = context.map_or(Ok("No GPU".into()), |context| context.name())?;
        println!("{gpu}, {} CPU threads\n", thread::available_parallelism()?);
        println!("| Work | Against | Baseline, µs | texref, µs | GB/s | Ratio | Target |");
        println!("|---|---|--:|--:|--:|--:|---|");
        Ok(Self {
            stream: context.map(CudaContext::new_stream).transpose()?,
            filters,
            situation: None,
            missed: Vec::new(),
            failures: 0,
        })
    }

    /// The stream that every row works on.
    pub fn stream(&self) -> Arc<CudaStream> {
        self.stream.clone().expect("the module is listed as needing a GPU")
    }

    /// Runs rows that are named for a situation, and that give means in place of medians.
    #[cfg(target_os = "linux")]
    pub fn in_situation(&mut self, situation: &str, rows: impl FnOnce(&mut Self) -> Result) -> Result {
        self.situation = Some(format!(", {situation}"));
        let outcome = rows(self);
        self.situation = None;
        outcome
    }

    fn name(&self, row: &Row) -> String {
        format!("{}{}", row.name, self.situation.as_deref().unwrap_or(""))
    }

    /// Whether the filters select the row. Ask before setting it up.
    pub fn wants(&self, row: &Row) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| self.name(row).contains(filter))
    }

    pub fn wants_any(&self, rows: &[Row]) -> bool {
        rows.iter().any(|row| self.wants(row))
    }

    /// Times both in turns, each until the stream is idle, and prints their medians.
    pub fn compare<A, B, E: Into<Box<dyn Error>>, F: Into<Box<dyn Error>>>(
        &mut self,
        row: &Row,
        mut baseline: impl FnMut() -> std::result::Result<A, E>,
        mut texref: impl FnMut() -> std::result::Result<B, F>,
    ) -> Result {
        let [baseline, texref] =
            self.sample(|| Ok([self.time(row, &mut baseline)?, self.time(row, &mut texref)?]))?;
        self.report(row, baseline, texref);
        Ok(())
    }

    /// The seconds of work that cannot take turns with its baseline.
    pub fn median<T, E: Into<Box<dyn Error>>>(
        &self,
        row: &Row,
        mut work: impl FnMut() -> std::result::Result<T, E>,
    ) -> Result<f64> {
        Ok(self.sample(|| Ok([self.time(row, &mut work)?]))?[0])
    }

    fn sample<const N: usize>(&self, mut turn: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
        let duration = if self.situation.is_some() { SITUATION_TIME } else { SAMPLING_TIME };
        turn()?;
        let (start, mut samples) = (Instant::now(), Vec::new());
        while samples.len() < MIN_SAMPLES || start.elapsed() < duration {
            samples.push(turn()?);
        }
        Ok(std::array::from_fn(|side| {
            samples.sort_by(|a, b| a[side].total_cmp(&b[side]));
            match self.situation {
                Some(_) => samples.iter().map(|sample| sample[side]).sum::<f64>() / samples.len() as f64,
                None => samples[samples.len() / 2][side],
            }
        }))
    }

    /// The seconds that one call takes. Dropping the last call's result is not timed.
    fn time<T, E: Into<Box<dyn Error>>>(
        &self,
        row: &Row,
        work: &mut impl FnMut() -> std::result::Result<T, E>,
    ) -> Result<f64> {
        let start = Instant::now();
        for _ in 1..row.calls {
            work().map_err(Into::into)?;
        }
        let _last = work().map_err(Into::into)?;
        self.stream.as_ref().map_or(Ok(()), |stream| stream.synchronize())?;
        Ok(start.elapsed().as_secs_f64() / f64::from(row.calls))
    }

    /// Prints a row from two times in seconds.
    pub fn report(&mut self, row: &Row, baseline: f64, texref: f64) {
        let (name, against, ratio) = (self.name(row), row.against, baseline / texref);
        let rate = row.bytes.map_or(String::new(), |bytes| format!("{:.1}", bytes as f64 / texref / 1e9));
        let target = match row.target {
            Some(target) if ratio < target => {
                self.missed.push(name.clone());
                format!("{target:.2}, missed")
            }
            Some(target) => format!("{target:.2}"),
            None => String::new(),
        };
        let [baseline, texref] = [baseline, texref].map(|seconds| seconds * 1e6);
        println!("| {name} | {against} | {baseline:.2} | {texref:.2} | {rate} | {ratio:.2} | {target} |");
    }

    /// Fails the run, but lets it go on, if the row's work gave a wrong result.
    pub fn check(&mut self, row: &Row, is_right: bool) {
        if !is_right {
            self.fail(format!("`{}` gave a wrong result", row.name));
        }
    }

    pub fn fail(&mut self, error: impl Display) {
        eprintln!("error: {error}");
        self.failures += 1;
    }

    /// A missed target is reported, but only an error or a wrong result fails the run.
    pub fn finish(self) -> ExitCode {
        println!("\n{} errors; {} targets missed: {:?}", self.failures, self.missed.len(), self.missed);
        if self.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

/// Texels of random bits. Floats may be NaN, so compare them with [`same_bits`].
pub fn noise<T: Pod>(count: usize) -> Vec<T> {
    let mut texels = vec![T::zeroed(); count];
    fastrand::Rng::with_seed(count as u64).fill(bytemuck::cast_slice_mut(&mut texels));
    texels
}

pub fn same_bits<T: Pod>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}

/// Names a size of data, as in `3840×2160 f32`.
pub fn describe<T: Texel>(extent: &[usize]) -> String {
    let lengths: Vec<_> = extent.iter().map(usize::to_string).collect();
    format!("{} {}", lengths.join("×"), T::FORMAT)
}
