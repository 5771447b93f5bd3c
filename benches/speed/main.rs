//! Times texref beside hand-written driver calls, checks the results, and prints a table of ratios.
//!
//! `cargo bench --bench speed -- [FILTER]...`. To add rows, write a module with a `rows` function and list it below.

mod bench;
#[cfg(target_os = "linux")]
mod busy_host;
mod declarations;
mod device_copies;
#[cfg(feature = "files")]
mod files;
mod foreign;
mod header;
mod host_copies;
mod materials;
mod mipmaps;
#[cfg(feature = "ndarray")]
mod ndarrays;
mod other_streams;
mod payoff;
mod raw;
mod rgb;
mod rust_kernels;
mod scenes;
mod slices;
mod typed_launch;
mod views;

use std::process::ExitCode;

use clap::Parser;

use self::bench::{Bench, Result};

type Module = fn(&mut Bench) -> Result;

const CPU_MODULES: &[Module] = &[declarations::rows];
const MODULES: &[Module] = &[
    host_copies::rows,
    device_copies::rows,
    rgb::rows,
    mipmaps::rows,
    header::rows,
    rust_kernels::rows,
    views::rows,
    typed_launch::rows,
    scenes::rows,
    payoff::rows,
    materials::rows,
    #[cfg(feature = "files")]
    files::rows,
    #[cfg(feature = "ndarray")]
    ndarrays::rows,
    slices::rows,
    foreign::rows,
    other_streams::rows,
    #[cfg(target_os = "linux")]
    busy_host::rows,
];

/// Times texref beside hand-written driver calls.
#[derive(Parser)]
struct Options {
    /// Run only the rows whose name contains one of these
    filters: Vec<String>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode> {
    let Options { filters, .. } = Options::parse();
    let context = match texref::context(0) {
        Err(error @ (texref::Error::NoDriver | texref::Error::NoDevice { .. })) => {
            println!("The rows that need a GPU are left out: {error}");
            None
        }
        context => Some(context?),
    };
    let mut bench = Bench::new(context.as_ref(), filters)?;
    for rows in context.iter().flat_map(|_| MODULES).chain(CPU_MODULES) {
        if let Err(error) = rows(&mut bench) {
            bench.fail(error);
        }
    }
    Ok(bench.finish())
}
