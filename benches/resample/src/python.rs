//! Runs `peers.py`, which times CuPy, PyTorch and a kernel in CUDA C++.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::table::Row;
use crate::timing::{Measured, Result};
use crate::work::Work;

/// The script imports its modules, and leaves the GPU alone until its input ends.
pub fn start() -> Result<Child> {
    let script = include_str!("../peers.py");
    Ok(Command::new("python3").args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?)
}

pub fn measure(mut script: Child, rows: &mut [Row]) -> Result<()> {
    let mut input = script.stdin.take().ok_or("no input")?;
    for Row { work, .. } in &*rows {
        let Work { operation, source, target, .. } = work;
        let matrix = match work.is_volume() {
            true => format!("{:?}", [&work.volume_matrix()[..], &[[0.0, 0.0, 0.0, 1.0]]].concat()),
            false => format!("{:?}", work.homography()),
        };
        writeln!(input, r#"["{operation:?}", {source:?}, {target:?}, {matrix}, {:?}]"#, work.probes())?;
    }
    drop(input);
    for line in BufReader::new(script.stdout.take().ok_or("no output")?).lines() {
        let line = line?;
        let [row, peer, outcome] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { continue };
        let measured = match outcome.split(' ').map(str::parse).collect::<std::result::Result<Vec<f32>, _>>()
        {
            Ok(numbers) => Ok(Measured { microseconds: numbers[0].into(), values: numbers[1..].to_vec() }),
            Err(_) => Err(outcome.into()),
        };
        rows[row.parse::<usize>()?].record(peer, measured);
    }
    let status = script.wait()?;
    if status.success() { Ok(()) } else { Err(status.to_string().into()) }
}
