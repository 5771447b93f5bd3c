//! A build's settings, and its steps from a module's source to the PTX that the macro embeds.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use texref_core::__private::{BuiltKernels, Signature};

use super::job::Job;
use super::{nvcc, nvrtc};
use crate::cargo;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
enum Compiler {
    Nvcc(PathBuf),
    Nvrtc,
}

/// How to compile modules of CUDA C++. Its paths start at the folder of the crate's Cargo.toml.
///
/// By default it takes the nvcc that the variable `NVCC` names, or else one on the `PATH` or under `CUDA_HOME` or
/// `CUDA_PATH`, or else NVRTC. It compiles as C++17, for the oldest GPU that the compiler assumes.
///
/// The compiler needs the declarations' types, so the build script compiles the declarations too. Keep them in a file
/// of their own, and mark the module `built from`:
///
/// ```text
/// // src/kernels.rs
/// use texref::prelude::*;
///
/// texture! { pub Photo<f32, D2> { filter_mode: Linear } }
/// kernels! { pub Warp built from "kernels/warp.cu" { fn shift(src: &Photo, out: &mut [f32]); } }
/// ```
///
/// With `texref`, and `texref-build` with its feature `cuda`, among the `[build-dependencies]`, build.rs is
/// `#[path = "src/kernels.rs"] mod kernels;` and:
///
/// ```no_run
/// # mod kernels {
/// #     pub struct Warp;
/// #     impl texref_build::BuiltKernels for Warp {
/// #         const FILE: &str = "";
/// #         const KEY: &str = "";
/// #         const SIGNATURES: &[texref_core::__private::Signature] = &[];
/// #     }
/// # }
/// fn main() -> Result<(), texref_build::Error> {
///     texref_build::Build::new().define("RADIUS", "3").compile::<kernels::Warp>()
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "it does nothing until `compile`"]
pub struct Build {
    compiler: Option<Compiler>,
    folders: Vec<PathBuf>,
    defines: Vec<(String, String)>,
    options: Vec<String>,
    oldest_driver: Option<(u32, u32)>,
}

impl Build {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this nvcc. A bare `"nvcc"` is the one on the `PATH`.
    pub fn nvcc(self, path: impl Into<PathBuf>) -> Self {
        Self { compiler: Some(Compiler::Nvcc(path.into())), ..self }
    }

    /// Uses NVRTC, which needs no C++ compiler for the host, and takes no host code.
    pub fn nvrtc(self) -> Self {
        Self { compiler: Some(Compiler::Nvrtc), ..self }
    }

    /// Adds a folder in which to look for included files.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Defines a macro of C++.
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Adds one of the compiler's own options, such as `--use_fast_math` or `-arch=compute_80`. A path in one must be
    /// absolute.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// States the oldest driver that the program must run on, by the CUDA version that `nvidia-smi` shows for it.
    ///
    /// A driver refuses PTX from a newer toolkit than itself, so such a toolkit then fails the build. Without this, the
    /// build says in a warning which driver its output needs.
    pub fn oldest_driver(self, major: u32, minor: u32) -> Self {
        Self { oldest_driver: Some((major, minor)), ..self }
    }

    /// Compiles the module `K`, checks each kernel against its signature, and hands the PTX to the crate's `kernels!`.
    /// Cargo runs the script again when any file that went into it changes.
    pub fn compile<K: BuiltKernels>(&self) -> Result<()> {
        static KEYS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

        self.check_defines()?;
        let (root, out) = (cargo::folder("CARGO_MANIFEST_DIR")?, cargo::folder("OUT_DIR")?);
        let folders = self.folders.iter().map(|folder| root.join(folder)).collect();
        let job = Job {
            name: K::FILE,
            signatures: K::SIGNATURES,
            root,
            folders,
            defines: &self.defines,
            options: &self.options,
        };
        let ptx = self.ptx_of(&job)?
            + &texref_ptx::fingerprint_note(K::SIGNATURES.iter().map(Signature::fingerprint));
        self.check_driver(K::FILE, &ptx)?;
        if !KEYS.lock().unwrap_or_else(PoisonError::into_inner).insert(K::KEY) {
            return Err(Error::Repeated { file: K::FILE });
        }
        let file = out.join(format!("{}.ptx", K::KEY));
        fs::write(&file, ptx)?;
        cargo::hand_over(K::KEY, &file)
    }

    fn check_defines(&self) -> Result<()> {
        let is_valid = |(name, value): &&(String, String)| {
            let is_one_line = !value.contains(['\n', '\r', '\0']) && !value.trim_end().ends_with('\\');
            texref_ptx::is_symbol(name) && !name.contains('$') && is_one_line
        };
        match self.defines.iter().find(|define| !is_valid(define)).cloned() {
            Some((name, value)) => Err(Error::InvalidDefine { name, value }),
            None => Ok(()),
        }
    }

    fn ptx_of(&self, job: &Job<'_>) -> Result<String> {
        match self.compiler.clone().or_else(|| nvcc::find().map(Compiler::Nvcc)) {
            Some(Compiler::Nvcc(path)) => nvcc::compile(&path, job),
            Some(Compiler::Nvrtc) => nvrtc::compile(job),
            None => nvrtc::compile(job).map_err(|error| match error {
                Error::Kernels(texref_core::Error::NoNvrtc) => Error::NoCompiler,
                Error::Kernels(error @ texref_core::Error::Compile { .. }) => Error::WithoutNvcc(error),
                error => error,
            }),
        }
    }

    fn check_driver(&self, file: &'static str, ptx: &str) -> Result<()> {
        let module = texref_ptx::Module::parse(file, ptx).ok();
        match (module.and_then(|module| module.cuda_version()), self.oldest_driver) {
            (Some(needed), Some(oldest)) if needed > oldest => {
                return Err(Error::ToolkitTooNew { file, needed, oldest });
            }
            (Some(_), Some(_)) => {}
            (Some((major, minor)), None) => cargo::warn(&format!(
                "{file} needs a driver for CUDA {major}.{minor} or later; to accept that, add \
                 `.oldest_driver({major}, {minor})` to its `Build`, and for an older driver, use an older toolkit"
            )),
            (None, _) => cargo::warn(&format!("{file} needs a driver that is no older than its toolkit")),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_define_stays_one_macro() {
        assert!(
            Build::new()
                .define("N", 3)
                .define("TEXT", "\"a, $b\"")
                .define("EMPTY", "")
                .check_defines()
                .is_ok()
        );
        for (name, value) in [("a b", "1"), ("", "1"), ("a$b", "1"), ("N", "1\n#error"), ("N", "1 \\ ")] {
            assert!(matches!(
                Build::new().define(name, value).check_defines(),
                Err(Error::InvalidDefine { .. })
            ));
        }
    }
}
