//! Finds and builds the programs of a bundle.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::commands::{Result, cargo};

/// Every build names all these packages, so that their dependencies get the same features and are compiled once.
const OPTIONS: [&str; 6] = [
    "--package=texref",
    "--package=texref-core",
    "--package=driver-tests",
    "--all-features",
    "--profile=bundle",
    "--message-format=json-render-diagnostics",
];

/// The API's tests use the builder with hundreds of types, which is slow and large at full optimization. The setting is
/// not in Cargo.toml, where it would also reach the examples and the benchmark of that package.
const BUILD_TESTS: [&str; 4] = [
    "test",
    "--no-run",
    "--config=profile.bundle.package.texref.opt-level='z'",
    "--config=profile.bundle.package.texref.strip=true",
];

/// A target that belongs in a bundle.
struct Program<'a> {
    target: &'a Value,
    name: &'a str,
    folder: &'static str,
    /// The option that makes cargo build it.
    selector: String,
}

impl<'a> Program<'a> {
    fn of(package: &str, target: &'a Value) -> Option<Self> {
        let name = target["name"].as_str()?;
        let (folder, selector) = match (package, target["kind"][0].as_str()?) {
            ("texref" | "driver-tests", "test") => ("tests", format!("--test={name}")),
            ("texref-core", "lib") => ("tests", "--lib".into()),
            ("texref", "example") => ("examples", format!("--example={name}")),
            ("texref", "bench") => ("benches", format!("--bench={name}")),
            _ => return None,
        };
        Some(Self { target, name, folder, selector })
    }
}

/// Builds the programs of those names, or all if there is none. Returns each one's path, and its place in the bundle.
pub fn build(names: &[String]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let metadata = cargo(["metadata", "--no-deps", "--format-version=1"])?;
    let mut programs = Vec::new();
    for package in metadata[0]["packages"].as_array().ok_or("cargo listed no packages")? {
        let (name, targets) = (package["name"].as_str().unwrap_or_default(), package["targets"].as_array());
        programs.extend(targets.into_iter().flatten().filter_map(|target| Program::of(name, target)));
    }
    let known: Vec<_> = programs.iter().map(|program| program.name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no program `{unknown}`; choose among {}", known.join(", ")).into());
    }
    programs.retain(|program| names.is_empty() || names.iter().any(|name| name == program.name));
    let (tests, others): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|program| program.folder == "tests");
    Ok([build_together(&BUILD_TESTS, &tests)?, build_together(&["build"], &others)?].concat())
}

fn build_together(command: &[&str], programs: &[Program]) -> Result<Vec<(PathBuf, PathBuf)>> {
    if programs.is_empty() {
        return Ok(Vec::new());
    }
    let selectors = programs.iter().map(|program| program.selector.as_str());
    let events = cargo(command.iter().copied().chain(OPTIONS).chain(selectors))?;
    let locate = |Program { target, name, folder, .. }: &Program| {
        let mut artifacts = events.iter().filter(|event| event["target"]["src_path"] == target["src_path"]);
        let executable = artifacts.find_map(|event| event["executable"].as_str());
        Ok((executable.ok_or(format!("cargo did not build `{name}`"))?.into(), Path::new(folder).join(name)))
    };
    programs.iter().map(locate).collect()
}
