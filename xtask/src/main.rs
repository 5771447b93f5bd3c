//! `cargo xtask bundle`: packs the GPU tests, examples and benchmarks for a host that has no Rust.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs, io};

use clap::Parser;
use serde_json::Value;

const MAX_BYTES: u64 = 50 << 20;
const RUNNER: &str = "run.sh";
const FOLDERS: [&str; 3] = ["tests", "examples", "benches"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
enum Task {
    /// Packs the GPU tests, examples and benchmarks into a folder. On the GPU host, start its run.sh.
    ///
    /// NVIDIA's reference images are packed too if TEXREF_SAMPLES names their folder.
    Bundle {
        /// The folder to write: a new or empty one, or an earlier bundle
        #[arg(long, default_value = "target/gpu-bundle")]
        out: PathBuf,
        /// Pack only these tests, examples and benchmarks
        names: Vec<String>,
    },
}

fn main() -> ExitCode {
    let Task::Bundle { out, names } = Task::parse();
    match bundle(&out, &names) {
        Ok(bytes) => {
            println!("wrote {} ({:.1} MiB)", out.join(RUNNER).display(), bytes as f64 / f64::from(1 << 20));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn bundle(out: &Path, names: &[String]) -> Result<u64> {
    let is_bundle = out.join(RUNNER).exists();
    if !is_bundle && out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is neither empty nor an earlier bundle", out.display()).into());
    }
    let programs = build(names)?;
    for folder in FOLDERS {
        if is_bundle {
            fs::remove_dir_all(out.join(folder))?;
        }
        fs::create_dir_all(out.join(folder))?;
    }
    let mut bytes = fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(RUNNER), out.join(RUNNER))?;
    for (executable, place) in programs {
        bytes += fs::copy(executable, out.join(place))?;
    }
    if let Some(samples) = env::var_os("TEXREF_SAMPLES") {
        bytes += copy_folder(samples.as_ref(), &out.join("samples"))?;
    }
    if bytes > MAX_BYTES {
        return Err(format!(
            "the bundle has {bytes} bytes, over the limit of {MAX_BYTES}; name fewer programs"
        )
        .into());
    }
    Ok(bytes)
}

/// A target that belongs in a bundle.
struct Program<'a> {
    package: &'a str,
    name: &'a str,
    folder: &'static str,
    /// The cargo command that builds it.
    command: [&'a str; 3],
}

impl<'a> Program<'a> {
    fn of(package: &'a str, target: &'a Value) -> Option<Self> {
        let name = target["name"].as_str()?;
        let (folder, command) = match (package, target["kind"][0].as_str()?) {
            ("texref" | "driver-tests", "test") => ("tests", ["build", "--test", name]),
            ("texref-core", "lib") => ("tests", ["test", "--no-run", "--lib"]),
            ("texref", "example") => ("examples", ["build", "--example", name]),
            ("texref", "bench") => ("benches", ["build", "--bench", name]),
            _ => return None,
        };
        Some(Self { package, name, folder, command })
    }

    /// Returns its path, and its place in the bundle.
    fn build(&self) -> Result<(PathBuf, PathBuf)> {
        let options = ["--profile=bundle", "--all-features", "--message-format=json-render-diagnostics"];
        let events = cargo(&[&self.command[..], &["--package", self.package], &options].concat())?;
        let executable = events.iter().find_map(|event| event["executable"].as_str());
        Ok((executable.ok_or("cargo built no program")?.into(), Path::new(self.folder).join(self.name)))
    }
}

/// Builds the programs of those names, or all if there is none.
fn build(names: &[String]) -> Result<Vec<(PathBuf, PathBuf)>> {
    let metadata = cargo(&["metadata", "--no-deps", "--format-version=1"])?;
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
    programs.iter().map(Program::build).collect()
}

/// Runs cargo, and parses each line that it prints.
fn cargo(arguments: &[&str]) -> Result<Vec<Value>> {
    let output = Command::new(env!("CARGO")).args(arguments).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("`cargo {}` failed", arguments[0]).into());
    }
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<serde_json::Result<_>>()?)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<u64> {
    fs::create_dir_all(to)?;
    let copy = |entry: io::Result<fs::DirEntry>| {
        let (from, to) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        // Not `fs::copy`: read-only samples would make the next bundle fail to replace them.
        if from.is_dir() {
            copy_folder(&from, &to)
        } else {
            io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)
        }
    };
    from.read_dir()?.map(copy).sum()
}
