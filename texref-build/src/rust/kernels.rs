//! The settings of a build, and its steps from a crate's source to the PTX that its macros embed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use texref_ptx::rust::{self, Header};

use super::toolchain::{Outcome, TARGET, Toolchain};
use super::{audit, sources};
use crate::cargo;
use crate::error::{Error, Result};

/// Compiles the `#[texref::kernel]` functions of the library whose build script this is.
///
/// ```no_run
/// fn main() -> Result<(), texref_build::Error> {
///     texref_build::RustKernels::nightly().compile()
/// }
/// ```
///
/// It builds the library once more, for the target `nvptx64-nvidia-cuda` and with the same features. That build needs
/// two unstable features of Rust, `abi_ptx` and `asm_experimental_arch`, and the constructor says how it gets them.
/// The rest of the program stays on the toolchain that it is built with.
///
/// | Variable | Effect |
/// |---|---|
/// | `TEXREF_WRITE_PTX` | The package whose [committed](Self::committed) PTX is to be built again and written |
/// | `TEXREF_SYSROOT` | A folder with the target's `core`, in place of the one that rustup installs |
#[derive(Clone, Debug)]
#[must_use = "it does nothing until `compile`"]
pub struct RustKernels {
    toolchain: Toolchain,
    committed: Option<PathBuf>,
}

impl RustKernels {
    /// Uses rustup's toolchain `nightly`.
    pub fn nightly() -> Self {
        Self::toolchain("nightly")
    }

    /// Uses the nightly toolchain that has this name in rustup, such as `"nightly-2026-04-01"`.
    pub fn toolchain(name: impl Into<String>) -> Self {
        Self { toolchain: Toolchain::Rustup(name.into()), committed: None }
    }

    /// Uses the toolchain that runs this script, and sets `RUSTC_BOOTSTRAP` for this library and for texref's device
    /// code. That switch gives a stable compiler the unstable features, which the Rust project does not support.
    pub fn bootstrap() -> Self {
        Self { toolchain: Toolchain::Bootstrap, committed: None }
    }

    /// Keeps the PTX in this file of the crate, to be committed. A build then needs only stable Rust: it compiles
    /// nothing for the GPU, and fails if one of the crate's own source files has changed since the PTX was written.
    pub fn committed(self, file: impl Into<PathBuf>) -> Self {
        Self { committed: Some(file.into()), ..self }
    }

    /// Hands the PTX to the library's macros. Cargo runs the script again when a file that went into it changes.
    pub fn compile(&self) -> Result<()> {
        if env::var_os("TARGET").is_some_and(|target| target == TARGET) {
            // Only then does cargo not run this again, and build the library again, for any file of the package.
            return cargo::watch(Path::new("Cargo.toml"));
        }
        let (root, out) = (cargo::folder("CARGO_MANIFEST_DIR")?, cargo::folder("OUT_DIR")?);
        let built = out.join("kernels.ptx");
        // The scripts of its dependencies see the variable too, and must leave their own files alone.
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let (file, library) = match &self.committed {
            Some(name)
                if cargo::watched_variable("TEXREF_WRITE_PTX").is_none_or(|named| named != *package) =>
            {
                (root.join(name), check_committed(&root, name, &package)?.library)
            }
            committed => {
                committed.iter().try_for_each(|name| cargo::watch(&root.join(name)))?;
                let (header, code) = self.build(&root, &out)?;
                let file = committed.as_ref().filter(|_| header.failure.is_empty());
                let (file, ptx) = (file.map_or(built, |name| root.join(name)), format!("{header}{code}"));
                if !fs::read_to_string(&file).is_ok_and(|old| old == ptx) {
                    fs::write(&file, ptx)?;
                }
                (file, header.library)
            }
        };
        cargo::hand_over(&rust::variable(&library), &file)
    }

    fn build(&self, root: &Path, out: &Path) -> Result<(Header, String)> {
        let (library, compiler) = (self.toolchain.library(root)?, self.toolchain.version()?);
        let header = Header { version: rust::VERSION, compiler, library, ..Header::default() };
        match self.toolchain.build(root, out, &header.library)? {
            Outcome::Built { ptx, ir, files } => {
                let mut watched = files.clone();
                watched.extend(sources::manifests(root));
                watched.iter().try_for_each(|file| cargo::watch(file))?;
                audit::check_instructions(&ir)?;
                audit::check_calls(&ptx)?;
                let mut kernels = Header::parse(ptx.lines()).kernels;
                kernels.sort();
                Ok((Header { kernels, sources: sources::own(root, out, &files)?, ..header }, ptx))
            }
            Outcome::Refused { log } => {
                // No list of its files is whole, so the script runs each time: this file never exists.
                cargo::watch(&out.join("always"))?;
                Ok((Header { failure: log.lines().map(str::to_owned).collect(), ..header }, String::new()))
            }
        }
    }
}

fn check_committed(root: &Path, name: &Path, package: &str) -> Result<Header> {
    let stale = |reason: String| Error::Stale { file: name.into(), reason, package: package.into() };
    cargo::watch(&root.join(name))?;
    let header =
        Header::read(&root.join(name)).map_err(|reason| stale(format!("it cannot be read ({reason})")))?;
    if header.version != rust::VERSION || header.sources.is_empty() || !texref_ptx::is_symbol(&header.library)
    {
        return Err(stale("it was not written by a texref-build that this one can follow".into()));
    }
    for (hash, source) in &header.sources {
        cargo::watch(&root.join(source))?;
        if sources::hash(&root.join(source)).ok() != Some(*hash) {
            return Err(stale(format!("{source} has changed")));
        }
    }
    Ok(header)
}
