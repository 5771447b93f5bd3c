//! Reads the file that a module comes from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use syn::{Error, Result};

use super::model::SourcePath;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cuda,
    Ptx,
}

#[derive(Default)]
pub struct SourceFile {
    pub text: String,
    /// The text of each file beside it that it includes, by the name in the `#include`.
    pub includes: BTreeMap<String, String>,
    /// Every file that was read, for the compiler to watch.
    pub files: Vec<PathBuf>,
}

impl SourcePath {
    pub fn language(&self) -> Language {
        if self.path.ends_with(".ptx") { Language::Ptx } else { Language::Cuda }
    }

    pub fn read(&self) -> Result<SourceFile> {
        self.read_all().map_err(|message| Error::new(self.span, message))
    }

    fn read_all(&self) -> std::result::Result<SourceFile, String> {
        if !self.path.ends_with(".ptx") && !self.path.ends_with(".cu") {
            return Err(
                "expected a `.cu` or `.ptx` file; for a cubin or a fatbin, leave out `from …` and load it \
                        with `from_module`"
                    .into(),
            );
        }
        let read = |name: &str, file: &Path| {
            texref_ptx::read(file).map_err(|error| match error {
                texref_ptx::ReadError::Io(error) if error.kind() == std::io::ErrorKind::NotFound => {
                    format!(
                        "there is no file {name:?}; the path starts at the folder of the crate's Cargo.toml"
                    )
                }
                error => format!("cannot read {name:?}: {error}"),
            })
        };
        let file = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(&self.path);
        let mut source = SourceFile { text: read(&self.name, &file)?, ..SourceFile::default() };
        let mut pending =
            if self.language() == Language::Cuda { includes(&file, &source.text) } else { Vec::new() };
        source.files.push(file);

        let (mut found, mut first_names) = (BTreeMap::new(), BTreeMap::new());
        while let Some((name, file)) = pending.pop() {
            match found.insert(name.clone(), file.clone()) {
                Some(earlier) if earlier == file => continue,
                Some(_) => return Err(format!("two different files are included as {name:?}; rename one")),
                None => {}
            }
            // To the compiler each name is another file, which would defeat `#pragma once`.
            let first_name = first_names.entry(file.clone()).or_insert_with(|| name.clone());
            if *first_name != name {
                source.includes.insert(name, format!("#include \"{first_name}\"\n"));
                continue;
            }
            let text = read(&name, &file)?;
            pending.extend(includes(&file, &text));
            source.includes.insert(name, text);
            source.files.push(file);
        }
        Ok(source)
    }
}

/// The files that `text` includes in quotes, and that lie where it says. The compiler looks for the rest itself.
fn includes(file: &Path, text: &str) -> Vec<(String, PathBuf)> {
    let folder = file.parent().unwrap_or(file);
    let include = |line: &str| {
        let directive = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        let (name, _) = directive.trim_start().strip_prefix('"')?.split_once('"')?;
        let file = fs::canonicalize(folder.join(name)).ok().filter(|_| !name.starts_with("texref/"))?;
        Some((name.to_owned(), file))
    };
    text.lines().filter_map(include).collect()
}
