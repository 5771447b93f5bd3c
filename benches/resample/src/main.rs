//! Times texref's resampling against its peers on a GPU, and prints a Markdown table.
//!
//! `cargo run --release -- [--alone] [TEXT]...` runs the rows whose names contain any of the texts, or all of them.
//! `--alone` leaves out the peers.

mod kornia;
mod npp;
mod ours;
mod python;
mod table;
mod timing;
mod work;

use std::env;
use std::process::Command;

use crate::npp::Npp;
use crate::ours::Ours;
use crate::table::{Row, reported};
use crate::timing::{Result, caught};
use crate::work::Operation::{self, *};

/// Makes this program time the first call of the work that is named next, and print only that.
const FIRST_CALL: &str = "--first-call";
const FIRST_CALLS: [Operation; 6] = [Affine, CoarseField, Shrink, Nv12Batch, ExactCubic, Gradient];

/// In a new process, with the driver's cache of compiled kernels turned off.
fn first_call(name: &str) -> Result<f64> {
    let output =
        Command::new(env::current_exe()?).args([FIRST_CALL, name]).env("CUDA_CACHE_DISABLE", "1").output()?;
    String::from_utf8(output.stdout)?
        .trim()
        .parse()
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn main() -> Result<()> {
    let (flags, texts): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|argument| argument.starts_with('-'));
    if flags.iter().any(|flag| flag != "--alone" && flag != FIRST_CALL) {
        return Err("usage: resample-bench [--alone] [TEXT]...".into());
    }
    let is_chosen = |name: &str| texts.is_empty() || texts.iter().any(|text| name.contains(text));
    let works = Vec::from_iter(work::all().into_iter().filter(|work| is_chosen(&work.name())));
    let stream = &texref::context(0)?.default_stream();
    if flags.iter().any(|flag| flag == FIRST_CALL) {
        let work = works.first().ok_or("no such work")?;
        println!("{}", Ours { stream, work, is_first_call: true }.measure()?.kept);
        return Ok(());
    }

    let has_peers = flags.is_empty() && !works.is_empty();
    let script = has_peers.then(|| reported("Python", python::start())).flatten();
    let bandwidth = timing::bandwidth(stream)?;
    // texref goes first, because a fault in a peer's kernel would fail all later work in the context.
    let mut rows = Vec::from_iter(works.into_iter().map(|work| {
        let times = caught(|| Ours { stream, work: &work, is_first_call: false }.measure());
        Row::new(work, times)
    }));
    if has_peers {
        for row in rows.iter_mut().filter(|row| !row.work.is_volume()) {
            row.record("kornia", caught(|| kornia::measure(stream, &row.work)));
        }
        if let Some(npp) = reported("NPP", Npp::new(stream)) {
            for row in rows.iter_mut().filter(|row| !row.work.is_volume()) {
                row.record("NPP", npp.measure(&row.work));
            }
        }
    }
    if let Some(script) = script {
        reported("Python", python::measure(script, &mut rows));
    }

    println!("{}\n", stream.context().name()?);
    table::print_header();
    rows.iter().for_each(|row| row.print(bandwidth));
    for operation in FIRST_CALLS {
        let work = work::all().into_iter().find(|work| work.operation == operation).ok_or("no such work")?;
        let name = format!("First call of {operation:?}");
        if is_chosen(&name) {
            table::print_first_call(&name, first_call(&work.name()));
        }
    }
    Ok(())
}
