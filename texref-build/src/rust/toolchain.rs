//! Runs cargo for the GPU target, from inside a build script.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use super::{audit, sources};
use crate::cargo;
use crate::error::{Error, Result};

pub const TARGET: &str = "nvptx64-nvidia-cuda";

/// One module, with no call left to another, is what the driver loads.
const PROFILE: [(&str, &str); 6] = [
    ("LTO", "fat"),
    ("CODEGEN_UNITS", "1"),
    ("PANIC", "abort"),
    ("OPT_LEVEL", "3"),
    ("DEBUG", "false"),
    ("INCREMENTAL", "false"),
];

/// What the compiler prints for code that only a host can run, and what to do about each.
const HINTS: [(&str, &str); 4] = [
    (
        "`std`",
        "\nThe GPU has no `std`. Start the library with `#![no_std]`, and turn off the default features of its \
               dependencies, or list them under `[target.'cfg(not(target_arch = \"nvptx64\"))'.dependencies]`.",
    ),
    ("`alloc`", "\nThe GPU has no heap; use arrays and slices."),
    ("global memory allocator", "\nThe GPU has no heap; use arrays and slices."),
    (
        "f32` in the current scope",
        "\nThe GPU has only `core`'s methods of floats; `texref::kernel::math` has the others.",
    ),
];

#[derive(Clone, Debug)]
pub enum Toolchain {
    Rustup(String),
    Bootstrap,
}

pub enum Outcome {
    Built {
        ptx: String,
        ir: String,
        files: Vec<PathBuf>,
    },
    /// The library has a mistake, which the host's compiler will most likely report too.
    Refused {
        log: String,
    },
}

impl Toolchain {
    /// What `rustc --version` prints.
    pub fn version(&self) -> Result<String> {
        Ok(self.answer(self.command("rustc").arg("--version"))?.trim().into())
    }

    /// The name of the package's library.
    pub fn library(&self, root: &Path) -> Result<String> {
        let mut command = self.command("cargo");
        command.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(root);
        let metadata: serde_json::Value =
            serde_json::from_str(&self.answer(&mut command)?).unwrap_or_default();
        let list = |value: &serde_json::Value| value.as_array().cloned().unwrap_or_default();
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let own = list(&metadata["packages"]).into_iter().filter(|one| one["name"] == *package);
        let mut targets = own.flat_map(|own| list(&own["targets"]));
        let library =
            targets.find(|target| list(&target["kind"]).iter().any(|kind| kind == "lib" || kind == "rlib"));
        library
            .and_then(|target| Some(target["name"].as_str()?.replace('-', "_")))
            .ok_or(Error::NoLibrary { package })
    }

    pub fn build(&self, root: &Path, out: &Path, library: &str) -> Result<Outcome> {
        let (folder, ptx, ir) = (out.join("gpu"), out.join("gpu.ptx"), out.join("gpu.ll"));
        if out.to_string_lossy().contains(',') {
            return Err(Error::UnusablePath { path: out.into(), what: "a comma", tool: "rustc" });
        }
        let mut command = self.command("cargo");
        command.args(["rustc", "--lib", "--release", "--crate-type=staticlib", "--color=never", "--quiet"]);
        command.args(["--target", TARGET, "--no-default-features", "--features"]);
        command.arg(env::var_os("CARGO_CFG_FEATURE").unwrap_or_default()).current_dir(root);
        command.args(["--", "--cfg=texref_entries", "-Zcrate-attr=feature(abi_ptx, asm_experimental_arch)"]);
        command.arg(format!("--emit=asm={},llvm-ir={}", ptx.display(), ir.display()));
        // The outer build holds the lock of its own folders.
        command.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &folder)));
        command.envs(PROFILE.map(|(key, value)| (format!("CARGO_PROFILE_RELEASE_{key}"), value)));
        command.env("CARGO_ENCODED_RUSTFLAGS", flags());
        if let Self::Bootstrap = self {
            command.env("RUSTC_BOOTSTRAP", format!("{library},texref_types"));
        }

        let output = self.run(&mut command)?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr);
            if log.contains("LLVM ERROR") {
                audit::check_instructions(&abandoned_ir(&folder).unwrap_or_default())?;
                return Err(Error::NotForGpu { log: first_error(&log), hint: "" });
            }
            return self.explain(log.into());
        }
        let rule = fs::read_to_string(folder.join(TARGET).join(format!("release/lib{library}.d")))?;
        Ok(Outcome::Built {
            ptx: fs::read_to_string(ptx)?,
            ir: fs::read_to_string(ir)?,
            files: sources::listed(&rule),
        })
    }

    fn explain(&self, log: String) -> Result<Outcome> {
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        if log.contains("can't find crate for `core`") {
            let choice =
                if let Self::Rustup(name) = self { format!(" --toolchain {name}") } else { String::new() };
            return Err(Error::MissingTarget { command: format!("rustup target add {TARGET}{choice}") });
        }
        match HINTS.into_iter().find(|(words, _)| log.contains(words)) {
            None if log.contains(&format!("could not compile `{package}` (lib)")) => {
                Ok(Outcome::Refused { log })
            }
            hint => Err(Error::NotForGpu { log: first_error(&log), hint: hint.map_or("", |(_, hint)| hint) }),
        }
    }

    /// `cargo` or `rustc`, without what the outer cargo has set for this script.
    fn command(&self, program: &str) -> Command {
        let variable = program.to_uppercase();
        let mut command = match self {
            Self::Bootstrap => Command::new(env::var_os(variable).unwrap_or_else(|| program.into())),
            Self::Rustup(name) => {
                let mut command = Command::new("rustup");
                command.args(["run", name, program]).env_remove("RUSTC").env_remove("CARGO");
                command
            }
        };
        let is_outer = |name: &OsString| {
            let prefixes =
                ["CARGO_CFG_", "CARGO_FEATURE_", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_", "TEXREF_KERNELS_"];
            prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
        };
        for (name, _) in env::vars_os().filter(|(name, _)| is_outer(name)) {
            command.env_remove(name);
        }
        command
    }

    fn run(&self, command: &mut Command) -> Result<Output> {
        command.output().map_err(|reason| self.failure(command, reason.to_string()))
    }

    fn answer(&self, command: &mut Command) -> Result<String> {
        match self.run(command)? {
            Output { status, stdout, .. } if status.success() => Ok(String::from_utf8_lossy(&stdout).into()),
            Output { stderr, .. } => {
                Err(self.failure(command, String::from_utf8_lossy(&stderr).trim().into()))
            }
        }
    }

    fn failure(&self, command: &Command, reason: String) -> Error {
        let words =
            [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy());
        let fix = match self {
            Self::Rustup(name) => format!("run `rustup toolchain install {name} --target {TARGET}`"),
            Self::Bootstrap => "a build script needs the cargo and the rustc that run it".into(),
        };
        Error::NoToolchain { command: Vec::from_iter(words).join(" "), reason, fix }
    }
}

/// The LLVM code that has just failed to become PTX. rustc leaves it under a temporary name.
fn abandoned_ir(folder: &Path) -> Option<String> {
    let files = fs::read_dir(folder.join(TARGET).join("release/deps")).ok()?.flatten();
    let code = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "ll"));
    fs::read_to_string(code.max_by_key(|file| file.metadata().and_then(|data| data.modified()).ok())?.path())
        .ok()
}

/// The options of each crate for the GPU. The host's, such as `-Ctarget-cpu=native`, do not apply there.
fn flags() -> OsString {
    // It is the oldest GPU that later versions of Rust compile for.
    let mut flags = OsString::from("-Ctarget-cpu=sm_70\x1f--cfg=texref_gpu\x1f-Awarnings");
    if let Some(sysroot) = cargo::watched_variable("TEXREF_SYSROOT") {
        flags.extend(["\x1f--sysroot=".into(), sysroot]);
    }
    // The place of a panic in a dependency would name this machine's folders.
    if let Some(home) = env::var_os("CARGO_HOME") {
        flags.extend(["\x1f--remap-path-prefix=".into(), home, "=cargo".into()]);
    }
    flags
}

/// A crate without `std` has an error for each use of its prelude, and the first says it all.
fn first_error(log: &str) -> String {
    let end = log.match_indices("\nerror").map(|(at, _)| at).find(|&at| log[..at].contains("error"));
    let crate_named =
        log.lines().filter(|line| line.starts_with("error: could not compile") && end.is_some());
    format!("{}\n{}", &log[..end.unwrap_or(log.len())], Vec::from_iter(crate_named).join("\n"))
}
