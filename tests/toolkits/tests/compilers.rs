//! Runs the compilers that `.ci/install-toolkits` installs.

use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Once;
use std::{env, fs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiler {
    Nvrtc(&'static str),
    Nvcc(&'static str),
}

pub const CUDA_11: Compiler = Compiler::Nvrtc("11.8");
pub const CUDA_13: Compiler = Compiler::Nvrtc("13.5");
pub const NVCC: [Compiler; 2] = [Compiler::Nvcc("13.0"), Compiler::Nvcc("13.5")];
pub const ALL: [Compiler; 6] =
    [CUDA_11, Compiler::Nvrtc("12.0"), Compiler::Nvrtc("12.9"), CUDA_13, NVCC[0], NVCC[1]];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The folder `part` of an installed toolkit, whose wheel puts it one folder below `nvidia`.
pub fn toolkit(name: &str, part: &str) -> PathBuf {
    let root =
        env::var_os("TEXREF_TOOLKITS").map_or_else(|| repository().join("target/toolkits"), PathBuf::from);
    let packages = fs::read_dir(root.join(name).join("nvidia")).into_iter().flatten().flatten();
    let found = packages.map(|package| package.path().join(part)).find(|folder| folder.is_dir());
    found.unwrap_or_else(|| panic!("{name} is not in {}: run .ci/install-toolkits", root.display()))
}

/// Gives the standard output of a command that succeeds, or the standard error of one that fails.
fn pipe(command: &mut Command, input: &str) -> Result<String, String> {
    command.current_dir(repository()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

impl Compiler {
    /// Compiles for sm_75, the oldest GPU that every version knows, unless `options` name another.
    pub fn try_compile(self, name: &str, source: &str, options: &[&str]) -> Result<String, String> {
        let mut command;
        match self {
            Self::Nvrtc(version) => {
                command = Command::new(env!("CARGO_BIN_EXE_nvrtc"));
                command.env("LD_LIBRARY_PATH", toolkit(&format!("nvrtc-{version}"), "lib")).arg(name);
            }
            Self::Nvcc(version) => {
                static HEADERS: Once = Once::new();
                let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
                HEADERS.call_once(|| texref::headers::write_to(folder).unwrap());
                command = Command::new(toolkit(&format!("nvcc-{version}"), "bin").join("nvcc"));
                command
                    .args((!options.contains(&"-c")).then_some("-ptx"))
                    .arg("-I")
                    .arg(folder.join("texref/removed"));
                command.args(["-x", "cu", "-", "-o", "-", "-Werror", "all-warnings"]);
            }
        }
        if !options.iter().any(|option| option.starts_with("-arch")) {
            command.arg("-arch=compute_75");
        }
        pipe(command.arg("-Itexref-core/include").args(options), source)
    }

    pub fn compile(self, source: &str, options: &[&str]) -> String {
        self.try_compile("test.cu", source, options)
            .unwrap_or_else(|log| panic!("{self:?} {options:?}:\n{log}"))
    }
}

/// Panics unless ptxas takes `ptx` for the oldest, a middle and the newest supported GPU.
pub fn assemble(origin: impl Debug, ptx: &str) {
    for gpu in ["sm_75", "sm_90", "sm_120"] {
        let mut ptxas = Command::new(toolkit("nvcc-13.5", "bin").join("ptxas"));
        if let Err(log) = pipe(ptxas.args(["-arch", gpu, "-o", "/dev/null", "-"]), ptx) {
            panic!("ptxas refuses the PTX of {origin:?} for {gpu}:\n{log}");
        }
    }
}
