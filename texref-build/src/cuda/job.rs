//! What a compiler is asked to do.

use std::path::PathBuf;

use texref_core::__private::Signature;

pub struct Job<'a> {
    /// The source's path as it was declared, for messages.
    pub name: &'static str,
    pub signatures: &'static [Signature],
    /// The folder of the crate's Cargo.toml.
    pub root: PathBuf,
    /// Where to look for included files. Each is absolute.
    pub folders: Vec<PathBuf>,
    pub defines: &'a [(String, String)],
    pub options: &'a [String],
}

impl Job<'_> {
    pub fn file(&self) -> PathBuf {
        self.root.join(self.name)
    }
}
