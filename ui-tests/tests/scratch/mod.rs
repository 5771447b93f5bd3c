//! A throwaway crate that depends on texref.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Scratch {
    pub root: PathBuf,
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[allow(dead_code, reason = "each test program uses one of the constructors")]
impl Scratch {
    /// An empty crate, whose programs go in `src/bin`.
    pub fn new(name: &str) -> Self {
        Self::with_dependencies(name, "")
    }

    /// Like `new`, but it also depends on the tests' crate of Rust kernels.
    pub fn with_kernels(name: &str) -> Self {
        Self::with_dependencies(
            name,
            &format!("test-kernels.path = {:?}\n", workspace().join("tests/rust-kernels")),
        )
    }

    /// Like `new`, but it also depends on the crates behind texref, as any program can, and has their optional traits.
    pub fn reaching(name: &str) -> Self {
        let workspace = workspace();
        let (types, core) = (workspace.join("texref-types"), workspace.join("texref-core"));
        let core = format!("{{ path = {core:?}, features = ['image', 'ndarray'] }}");
        Self::with_dependencies(name, &format!("texref-types.path = {types:?}\ntexref-core = {core}\n"))
    }

    fn with_dependencies(name: &str, others: &str) -> Self {
        let workspace = workspace();
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name);
        let _ = fs::remove_dir_all(&root);
        let scratch = Self { root };
        let package = format!("[package]\nname = '{name}'\nedition = '2024'\n");
        scratch.write(
            "Cargo.toml",
            format!("{package}[dependencies]\ntexref.path = {workspace:?}\n{others}[workspace]\n"),
        );
        scratch.write("Cargo.lock", fs::read(workspace.join("Cargo.lock")).unwrap());
        scratch
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Runs `cargo check`, and returns the headlines of each program's errors.
    pub fn check(&self) -> HashMap<String, Vec<String>> {
        let output = Command::new(env!("CARGO"))
            .args([
                "check",
                "--bins",
                "--keep-going",
                "--offline",
                "--message-format=json",
                "--target-dir=../target",
            ])
            .current_dir(&self.root)
            .output()
            .unwrap();
        let mut errors = HashMap::<_, Vec<_>>::new();
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let event: Value = serde_json::from_str(line).unwrap();
            let Some(target) = event["target"]["name"].as_str() else { continue };
            let found = errors.entry(target.to_owned()).or_default();
            if event["message"]["level"] == "error" {
                found
                    .extend(event["message"]["rendered"].as_str().unwrap().lines().next().map(str::to_owned));
            }
        }
        assert!(errors.contains_key("texref"), "{}", String::from_utf8_lossy(&output.stderr));
        errors
    }
}
