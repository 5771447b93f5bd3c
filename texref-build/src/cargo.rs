//! What Cargo tells a build script, and what the script tells Cargo.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// One of the folders that Cargo names.
pub fn folder(variable: &'static str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or(Error::NotInBuildScript { variable })
}

/// A variable of the environment, whose change runs the script again.
pub fn watched_variable(name: &str) -> Option<OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty())
}

pub fn watch(file: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={}", one_line(file)?);
    Ok(())
}

/// Gives the crate's macros a path, in the variable `key`.
pub fn hand_over(key: &str, file: &Path) -> Result<()> {
    println!("cargo::rustc-env={key}={}", one_line(file)?);
    Ok(())
}

#[cfg(feature = "cuda")]
pub fn warn(message: &str) {
    println!("cargo::warning={}", message.replace('\n', " "));
}

/// A second line would be another instruction.
fn one_line(path: &Path) -> Result<String> {
    let refusal = || Error::UnusablePath { path: path.into(), what: "a line break", tool: "Cargo" };
    Some(path.display().to_string()).filter(|text| !text.contains('\n')).ok_or_else(refusal)
}
