//! The CUDA headers, for programs that compile their kernels themselves. `kernels!` supplies them on its own.
//!
//! ```no_run
//! // build.rs
//! let out = std::env::var("OUT_DIR")?;
//! texref_core::headers::write_to(&out)?;
//! std::process::Command::new("nvcc")
//!     .args(["-ptx", "-std=c++17", "-I", &out, "-include", "texref/legacy.cuh", "kernels/warp.cu", "-odir", &out])
//!     .status()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;
use std::{fs, io};

/// The file `texref.cuh` with its parts written out, so that users get one file that stands alone.
macro_rules! joined {
    ($($part:literal)*) => {
        concat!(
            "#ifndef TEXREF_CUH\n#define TEXREF_CUH\n",
            $(include_str!(concat!("../../include/texref/parts/", $part, ".cuh")), "\n",)*
            "#endif\n"
        )
    };
}

/// `texref/texref.cuh`: the device types that [`Texture::cuda_alias`](crate::Texture::cuda_alias) names. It needs
/// C++17, and no other header.
pub const TEXREF_CUH: &str =
    joined!("vocabulary" "indices" "object" "filters" "sampler" "accessor" "reference" "parameters");

/// `texref/legacy.cuh`: `texture<>` and `surface<>` for device code under CUDA 12 and later. It needs no other header.
pub const LEGACY_CUH: &str = include_str!("../../include/texref/legacy.cuh");

/// Each header's name in an `#include`, and its text.
pub const ALL: [(&str, &str); 2] = [("texref/texref.cuh", TEXREF_CUH), ("texref/legacy.cuh", LEGACY_CUH)];

/// Writes both headers to `folder/texref/`, so that `folder` is the path to include.
///
/// A file that is up to date is left alone, and so triggers no rebuild.
pub fn write_to(folder: impl AsRef<Path>) -> io::Result<()> {
    fs::create_dir_all(folder.as_ref().join("texref"))?;
    for (name, text) in ALL {
        let path = folder.as_ref().join(name);
        if !fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            fs::write(path, text)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_joined_header_is_what_the_file_includes() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/texref");
        let expand = |line: &str| match line.strip_prefix("#include ") {
            Some(part) => fs::read_to_string(folder.join(part.trim_matches('"'))).unwrap() + "\n",
            None => format!("{line}\n"),
        };
        let expanded: String = include_str!("../../include/texref/texref.cuh").lines().map(expand).collect();
        assert!(expanded == TEXREF_CUH);
    }
}
