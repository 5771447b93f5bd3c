//! Whole mip chains.

use std::env;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use texref::ArrayShape;
use texref::cudarc::driver::CudaFunction;
use texref::prelude::*;

use crate::bench::{Bench, Result, Row, describe, noise};
use crate::raw::{self, Object};

type Chain = CudaMipmappedArray<[u8; 4], D2, LoadStore>;

/// The longest that a first call should take, in seconds.
const FIRST_CALL_LIMIT: f64 = 0.050;
/// Set in a process that only times first calls, and prints each after this name.
const CHILD: &str = "TEXREF_FIRST_MIP_CHAINS";
const CHILDREN: usize = 3;

pub fn rows(bench: &mut Bench) -> Result {
    if env::var_os(CHILD).is_some() {
        return print_first_calls(&bench.stream());
    }
    for extent in [[64, 64], [1024, 1024], [1366, 768], [1920, 1080]] {
        chain(bench, extent, false, 2.0)?;
    }
    for extent in [[2047, 2047], [4032, 3024], [4095, 4095], [4096, 4096]] {
        chain(bench, extent, false, 1.0)?;
    }
    chain(bench, [4096, 4096], true, 1.0)?;
    first_calls(bench)
}

/// One launch a level. It does less than texref on two counts: it drops the edges of odd extents, and knows nothing
/// of sRGB.
struct ByHand {
    halve: CudaFunction,
    /// For each level but the first: a texture over the one above, its own surface, and its extent.
    steps: Vec<(Object, Object, [u32; 2])>,
}

impl ByHand {
    /// # Safety
    ///
    /// The chain outlives it.
    unsafe fn new(stream: &CudaStream, chain: &Chain) -> Result<Self> {
        let step = |level| -> Result<_> {
            let (above, level) = (chain.level(level - 1)?, chain.level(level)?);
            // SAFETY: the chain outlives the objects.
            let texture = unsafe { Object::texture(above.cu_array()) }?;
            // SAFETY: as above.
            let surface = unsafe { Object::surface(level.cu_array()) }?;
            Ok((texture, surface, level.extent().map(|length| length as u32)))
        };
        let steps = (1..chain.level_count()).map(step).collect::<Result<_>>()?;
        Ok(Self { halve: raw::kernel(stream, "halve")?, steps })
    }

    fn generate(&self, stream: &CudaStream) -> raw::Result {
        self.steps.iter().try_for_each(|&(ref above, ref level, [width, height])| {
            let arguments = [above.handle(), level.handle(), width.into(), height.into()];
            // SAFETY: those are the kernel's parameters.
            unsafe { raw::launch(stream, &self.halve, (width.div_ceil(16), height.div_ceil(16)), arguments) }
        })
    }
}

fn chain(bench: &mut Bench, extent: [usize; 2], srgb: bool, target: f64) -> Result {
    let name = format!("mip chain {}{}", describe::<[u8; 4]>(&extent), if srgb { ", sRGB" } else { "" });
    let row = Row::new(name, "objects kept, one launch a level").target(target);
    if !bench.wants(&row) {
        return Ok(());
    }
    let (stream, texels) = (bench.stream(), noise::<[u8; 4]>(extent[0] * extent[1]));
    let chain = || -> Result<_> {
        let mut chain = Chain::zeros(&stream, extent, Levels::Full)?;
        chain.level_mut(0)?.copy_from(&stream, &texels)?;
        Ok(chain)
    };
    let (theirs, mut ours) = (chain()?, chain()?);
    // SAFETY: the chain is dropped later.
    let by_hand = unsafe { ByHand::new(&stream, &theirs) }?;
    bench.compare(
        &row,
        || by_hand.generate(&stream),
        || if srgb { ours.generate_mipmaps_srgb(&stream) } else { ours.generate_mipmaps(&stream) },
    )?;

    // Noise averages to the middle, which in linear light is 0.311 and is encoded as 151.
    let last = ours.level(ours.level_count() - 1)?.to_vec(&stream)?[0];
    let expected = if srgb { [151, 151, 151, 128] } else { [128; 4] };
    bench.check(&row, last.into_iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 4));
    if extent[0].is_power_of_two() && !srgb {
        let (ours, theirs) = (ours.level(1)?.to_vec(&stream)?, theirs.level(1)?.to_vec(&stream)?);
        bench.check(
            &row,
            ours.as_flattened().iter().zip(theirs.as_flattened()).all(|(a, &b)| a.abs_diff(b) <= 1),
        );
    }
    Ok(())
}

/// Times a chain's first `generate_mipmaps`, in seconds.
type FirstCall = fn(&Arc<CudaStream>) -> Result<f64>;

/// Each needs another of texref's kernels, and together they need all.
const FIRST_CALLS: [(&str, FirstCall); 7] = [
    ("1920×1080 [u8; 4]", |stream| first_call::<[u8; 4], D2>(stream, [1920, 1080])),
    ("2047×2047 [u8; 4], sRGB", |stream| {
        let mut chain = Chain::zeros(stream, [2047, 2047], Levels::Full)?;
        seconds(stream, || Ok(chain.generate_mipmaps_srgb(stream)?))
    }),
    ("2047×2047 u8", |stream| first_call::<u8, D2>(stream, [2047, 2047])),
    ("255×255×255 u16", |stream| first_call::<u16, D3>(stream, [255, 255, 255])),
    ("1920×1080 f32", |stream| first_call::<f32, D2>(stream, [1920, 1080])),
    ("cube of 512 [u16; 4]", |stream| first_call::<[u16; 4], Cube>(stream, [512])),
    ("1920×1080 [f32; 4]", |stream| first_call::<[f32; 4], D2>(stream, [1920, 1080])),
];

/// The driver reads its cache's switch once, so these run in other processes.
fn first_calls(bench: &mut Bench) -> Result {
    let rows = FIRST_CALLS.map(|(chain, _)| {
        Row::new(format!("first mip chain {chain}, cold cache"), "loading one kernel, and one launch a level")
    });
    if !bench.wants_any(&rows) {
        return Ok(());
    }
    let children = (0..CHILDREN).map(|_| times_of_child()).collect::<Result<Vec<_>>>()?;
    for (index, row) in rows.into_iter().enumerate() {
        let [baseline, texref] = [0, 1].map(|side| {
            let mut samples: Vec<_> = children.iter().map(|times| times[index][side]).collect();
            samples.sort_by(f64::total_cmp);
            samples[CHILDREN / 2]
        });
        if bench.wants(&row) {
            bench.report(&row.target(baseline / FIRST_CALL_LIMIT), baseline, texref);
        }
    }
    Ok(())
}

/// The baseline's and texref's seconds, for each of `FIRST_CALLS`.
fn times_of_child() -> Result<Vec<[f64; 2]>> {
    let mut child = Command::new(env::current_exe()?);
    // As a filter, the name selects no other row.
    child.arg(CHILD).env(CHILD, "1").env("CUDA_CACHE_DISABLE", "1").stderr(Stdio::inherit());
    let output = String::from_utf8(child.output()?.stdout)?;
    let pairs = output.lines().filter_map(|line| line.strip_prefix(CHILD)?.trim().split_once(' '));
    let times = pairs.map(|(baseline, texref)| Ok([baseline.parse()?, texref.parse()?]));
    let times = times.collect::<Result<Vec<_>>>()?;
    if times.len() == FIRST_CALLS.len() {
        Ok(times)
    } else {
        Err("the first calls were not all timed".into())
    }
}

fn print_first_calls(stream: &Arc<CudaStream>) -> Result {
    // This starts the driver's compiler.
    raw::kernel(stream, "halve")?;
    for (_, first_call) in FIRST_CALLS {
        let chain = Chain::zeros(stream, [1920, 1080], Levels::Full)?;
        let baseline = seconds(stream, || {
            // SAFETY: the chain is dropped later.
            let by_hand = unsafe { ByHand::new(stream, &chain) }?;
            by_hand.generate(stream)?;
            Ok(by_hand)
        })?;
        println!("{CHILD} {baseline} {}", first_call(stream)?);
    }
    Ok(())
}

fn first_call<T: Filterable, S: ArrayShape>(stream: &Arc<CudaStream>, extent: S::Extent) -> Result<f64> {
    let mut chain = CudaMipmappedArray::<T, S>::zeros(stream, extent, Levels::Full)?;
    seconds(stream, || Ok(chain.generate_mipmaps(stream)?))
}

/// From an idle stream until it is idle again. Dropping the result is not timed.
fn seconds<T>(stream: &CudaStream, work: impl FnOnce() -> Result<T>) -> Result<f64> {
    stream.synchronize()?;
    let start = Instant::now();
    let _kept = work()?;
    stream.synchronize()?;
    Ok(start.elapsed().as_secs_f64())
}
