//! Random programs of copies, fills and reads, against plain bytes on the CPU.
//!
//! `TEXREF_SEED` repeats a run, and `TEXREF_OPERATIONS` sets its length.

mod program;
mod storage;

use std::collections::BTreeMap;
use std::sync::Arc;

use driver_double::is_real;
use fastrand::Rng;
use test_support::{second_context, take_turn, this_test_again};
use texref::Result;
use texref::cudarc::driver::sys::CUresult::{self, *};
use texref::prelude::*;

use self::program::Program;
use self::storage::{Scale, Tested};
use crate::rig::Kernels;

/// What a process's device lacks, which forces the other routes.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lack {
    Nothing,
    Kernels,
    /// For the trial of wide accesses, and for the staging ring.
    Memory,
}

const LACKS: [Lack; 3] = [Lack::Nothing, Lack::Kernels, Lack::Memory];

impl Lack {
    /// How a driver call fails inside a copy.
    fn refusal(self, function: &str) -> Option<CUresult> {
        match (self, function) {
            (Self::Kernels, "cuModuleLoadData") => Some(CUDA_ERROR_JIT_COMPILATION_DISABLED),
            (Self::Memory, "cuArray3DCreate_v2" | "cuMemHostAlloc") => Some(CUDA_ERROR_OUT_OF_MEMORY),
            _ => None,
        }
    }

    /// Those that a long run must have taken.
    fn routes(self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Nothing => &["kernel, small", "kernel, large", "staged", "RGB through buffers"],
            Self::Kernels => &["driver, large", "staged", "RGB through the host", "fill from the host"],
            Self::Memory => &["kernel, small", "kernel, large", "driver, large", "direct, large"],
        };
        [own, &["direct, small", "driver, small", "across contexts", "strips", "detour"]].concat()
    }
}

/// One process's contexts.
struct World {
    lack: Lack,
    /// For each context, its kernels and its streams of every kind.
    contexts: [(Kernels, Vec<Arc<CudaStream>>); 2],
    /// How often each route was taken.
    routes: BTreeMap<&'static str, usize>,
    operations: usize,
}

fn run_process(seed: u64, lack: Lack, operations: usize) -> Result<World> {
    let open = |context: Arc<CudaContext>| -> Result<_> {
        let streams = [
            context.new_stream()?,
            context.new_stream()?,
            context.default_stream(),
            context.per_thread_stream(),
        ];
        Ok((Kernels::load(&context)?, streams.into()))
    };
    let contexts = [open(texref::context(0)?)?, open(second_context())?];
    let (mut world, rng) =
        (World { lack, contexts, routes: BTreeMap::new(), operations: 0 }, &mut Rng::with_seed(seed));
    // Small programs in one context are far quicker on a GPU, so there they get most of the operations.
    let quick = if is_real() { 1200 } else { 60 };
    while world.operations < operations {
        let (scale, contexts, length) = match rng.u8(..16) {
            0..=5 => (Scale::Small, 1, quick),
            6..=7 => (Scale::Small, 2, 40),
            8..=11 => (Scale::LongRows, 1, 50),
            12..=13 => (Scale::LongRows, 2, 30),
            14 => (Scale::Large, 1, 20),
            _ => (Scale::Large, 2, 10),
        };
        let programs =
            [run::<u8>, run::<u16>, run::<[u8; 4]>, run::<[u16; 4]>, run::<[f32; 4]>, run::<Bc1>, run::<Bc7>];
        rng.choice(programs).unwrap()(&mut world, rng, scale, contexts, length)?;
    }
    world.contexts.iter().try_for_each(|(_, streams)| texref::release_caches(streams[0].context()))?;
    Ok(world)
}

fn run<T: Tested>(
    world: &mut World,
    rng: &mut Rng,
    scale: Scale,
    contexts: usize,
    length: usize,
) -> Result<()> {
    Program::<T>::new(world, rng, scale, contexts)?.run(length)
}

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// One long process for each lack, and then many that end soon after their first calls.
#[test]
fn random_programs_match_the_model() -> Result<()> {
    let seed = setting("TEXREF_SEED").unwrap_or_else(|| if is_real() { fastrand::u64(..) } else { 1 });
    let operations = setting("TEXREF_OPERATIONS").unwrap_or(if is_real() { 1_000_000_usize } else { 24_000 });
    if let Some(process) = setting::<usize>("TEXREF_PROCESS") {
        let (lack, is_long) = (LACKS[process % LACKS.len()], process < LACKS.len());
        let length = if is_long { operations.div_ceil(LACKS.len()) } else { 100 };
        let World { routes, operations, .. } = run_process(seed.wrapping_add(process as u64), lack, length)?;
        println!("\n{operations} operations agree, lacking {lack:?}: {routes:?}");
        let missed = Vec::from_iter(lack.routes().into_iter().filter(|route| !routes.contains_key(route)));
        assert!(!is_long || missed.is_empty(), "never taken: {missed:?}");
        return Ok(());
    }
    take_turn();
    println!("TEXREF_SEED={seed}");
    for process in 0..4 * LACKS.len() {
        let output = this_test_again()
            .env("TEXREF_SEED", seed.to_string())
            .env("TEXREF_PROCESS", process.to_string())
            .output()
            .unwrap();
        let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let report = printed.lines().find(|line| line.contains("operations agree"));
        assert!(output.status.success(), "process {process}: {printed}{errors}");
        println!("{}", report.expect("the process ran no program"));
    }
    Ok(())
}
