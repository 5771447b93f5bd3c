//! Runs other programs.

use std::error::Error;
use std::process::{Command, Stdio};

use serde_json::Value;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs a command, and returns what it prints.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|why| format!("cannot run {command:?}: {why}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("{command:?} failed").into()) }
}

/// Runs cargo, and parses each line that it prints.
pub fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<Vec<Value>> {
    let output = output_of(Command::new(env!("CARGO")).args(arguments))?;
    Ok(serde_json::Deserializer::from_slice(&output).into_iter().collect::<serde_json::Result<_>>()?)
}
