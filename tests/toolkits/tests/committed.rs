//! Every `NAME.ptx` in the repository is what the `NAME.cu` beside it compiles to, but for those in a folder
//! called `frozen`, which stand for what users built with an earlier header.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::compilers::{CUDA_11, assemble, repository};

/// A driver loads PTX only from toolkits no newer than itself, so committed PTX comes from the oldest supported one.
const OPTIONS: [&str; 2] = ["-arch=compute_52", "-std=c++17"];

fn find_ptx(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        let is_skipped = name == "target" || name == "frozen" || name.to_string_lossy().starts_with('.');
        if entry.file_type().unwrap().is_dir() && !is_skipped {
            find_ptx(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "ptx") {
            found.push(path);
        }
    }
}

#[test]
#[ignore = "needs the toolkits"]
fn committed_ptx_matches_its_source() {
    let overwrite = env::var_os("TEXREF_PTX").is_some_and(|mode| mode == "overwrite");
    let mut files = Vec::new();
    find_ptx(repository(), &mut files);
    assert!(!files.is_empty());
    let mut stale = Vec::new();
    for file in files {
        let source = file.with_extension("cu");
        let name = source.strip_prefix(repository()).unwrap().to_str().unwrap();
        let text = fs::read_to_string(&source).unwrap_or_else(|error| panic!("{name}: {error}"));
        let ptx = CUDA_11.try_compile(name, &text, &OPTIONS).unwrap_or_else(|log| panic!("{log}"));
        assemble(CUDA_11, &ptx);
        if fs::read_to_string(&file).unwrap() == ptx {
            continue;
        }
        if overwrite {
            fs::write(&file, ptx).unwrap();
        } else {
            stale.push(file);
        }
    }
    assert!(stale.is_empty(), "{stale:#?} differ from their sources: run .ci/write-ptx");
}
