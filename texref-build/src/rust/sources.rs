//! The files that went into a crate's PTX.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};

/// The paths after the colon of the rule that cargo writes for `make`.
pub fn listed(rule: &str) -> Vec<PathBuf> {
    let (_, files) = rule.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default();
    let files = files.replace("\\ ", "\0");
    files.split_whitespace().map(|file| file.replace('\0', " ").into()).collect()
}

/// The manifests and lock files that choose the crate's dependencies.
pub fn manifests(root: &Path) -> impl Iterator<Item = PathBuf> {
    let files =
        root.ancestors().flat_map(|folder| ["Cargo.toml", "Cargo.lock"].map(|name| folder.join(name)));
    files.filter(|file| file.is_file())
}

/// The hash and the path of each of those files that is published with the crate, as it is. Cargo rewrites the
/// manifest, and leaves out the packages inside.
pub fn own(root: &Path, out: &Path, files: &[PathBuf]) -> Result<Vec<(u64, String)>> {
    // A `#[path]` that leaves the package keeps the root before its `..`.
    let is_own = |file: &&PathBuf| {
        let package = file.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file());
        let leaves = file.strip_prefix(root).is_ok_and(|rest| rest.iter().any(|part| part == ".."));
        (package == Some(root) || leaves)
            && !file.starts_with(out)
            && !file.ends_with("Cargo.toml")
            && file.is_file()
    };
    // The script stands for the files that it generates.
    let generates = files.iter().any(|file| file.starts_with(out));
    let entry = |file: &PathBuf| {
        let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy());
        let name = Vec::from_iter(parts).join("/");
        Ok((hash(file).map_err(|reason| Error::unreadable(&name, reason))?, name))
    };
    let is_script = |entry: &Result<(u64, String)>| entry.as_ref().is_ok_and(|(_, name)| name == "build.rs");
    files.iter().filter(is_own).map(entry).filter(|entry| generates || !is_script(entry)).collect()
}

/// It reads text as rustc does, so that a checkout with other line ends or a byte order mark is not stale.
pub fn hash(file: &Path) -> io::Result<u64> {
    let (bytes, mut hasher) = (fs::read(file)?, fnv::FnvHasher::default());
    match str::from_utf8(&bytes) {
        Ok(text) => hasher.write(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").as_bytes()),
        Err(_) => hasher.write(&bytes),
    }
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_lists_paths_with_spaces_and_drives() {
        let files = listed("C:\\a\\ b\\lib.a: C:\\a\\ b\\lib.rs /c/d.rs\n");
        assert_eq!(files, ["C:\\a b\\lib.rs", "/c/d.rs"].map(PathBuf::from));
    }
}
