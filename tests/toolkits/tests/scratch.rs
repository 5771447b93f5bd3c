//! A throwaway crate with a build script.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::compilers::repository;

pub struct Crate(PathBuf);

impl Crate {
    /// Its folder has a name that a shell would misread. `tables` follow the manifest's `[package]`.
    pub fn new(name: &str, tables: &str) -> Self {
        let this = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("built").join(format!("{name} $crate")));
        let _ = fs::remove_dir_all(&this.0);
        let package = format!("[workspace]\n[package]\nname = '{name}'\nedition = '2024'");
        this.write("Cargo.toml", format!("{package}\n{tables}\n[profile.dev]\ndebug = false"));
        this.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
        this
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn cargo(&self, verb: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args([verb, "--offline", "--color=never", "--target-dir=../target"]).current_dir(&self.0);
        command.env_remove("LD_LIBRARY_PATH").env_remove("TEXREF_WRITE_PTX");
        command
    }
}

/// What a command prints as errors, as `Ok` if it succeeds.
pub fn run(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok(log) } else { Err(log) }
}

#[track_caller]
pub fn assert_says(log: String, words: &[&str]) {
    assert!(words.iter().all(|words| log.contains(words)), "{words:?} are not all in:\n{log}");
}
