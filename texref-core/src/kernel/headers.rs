//! The CUDA headers, for programs that compile their kernels themselves. `kernels!` and `texref-build` supply them on
//! their own.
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

/// A header with its parts written out, so that users get one file that stands alone.
macro_rules! joined {
    ($start:literal, $folder:literal: $($part:literal)*) => {
        concat!(
            $start,
            $(include_str!(concat!("../../include/texref/", $folder, "/", $part, ".cuh")), "\n",)*
            "#endif\n"
        )
    };
}

/// `texref/texref.cuh`: the device types that [`Texture::cuda_alias`](crate::Texture::cuda_alias) names. It needs
/// C++17, and no other header.
pub const TEXREF_CUH: &str = joined!("#ifndef TEXREF_CUH\n#define TEXREF_CUH\n",
 "parts": "vocabulary" "halves" "arithmetic" "indices" "object" "filters" "sampler" "accessor" "reference" "parameters"
 "video");

/// `texref/legacy.cuh`: what a file from CUDA 11 needs under CUDA 12 and later, such as `texture<>` and `surface<>`.
/// It needs no other header.
pub const LEGACY_CUH: &str = joined!(
    "#if !defined(TEXREF_LEGACY_CUH) && defined(__CUDACC__)\n#define TEXREF_LEGACY_CUH\n",
    "legacy": "constants" "functions" "host" "references"
);

/// Each header's name in an `#include`, and its text.
pub const ALL: [(&str, &str); 2] = [("texref/texref.cuh", TEXREF_CUH), ("texref/legacy.cuh", LEGACY_CUH)];

/// The headers of CUDA 11 that later toolkits lack. `legacy.cuh` has their contents.
pub(super) const REMOVED: [&str; 4] =
    ["cuda_surface_types.h", "cuda_texture_types.h", "surface_functions.h", "texture_fetch_functions.h"];

/// Writes both headers to `folder/texref/`, so that `folder` is the path to include.
///
/// For a file that includes one that CUDA 12 removed, such as `surface_functions.h`, also include the path
/// `folder/texref/removed`, which gets an empty file for each.
///
/// A file that is up to date is left alone, and so triggers no rebuild.
pub fn write_to(folder: impl AsRef<Path>) -> io::Result<()> {
    fs::create_dir_all(folder.as_ref().join("texref/removed"))?;
    let removed = REMOVED.map(|name| (format!("texref/removed/{name}"), ""));
    for (name, text) in ALL.into_iter().map(|(name, text)| (name.to_owned(), text)).chain(removed) {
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
    fn each_joined_header_is_what_its_file_includes() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/texref");
        let expand = |line: &str| match line.strip_prefix("#include ") {
            Some(part) => fs::read_to_string(folder.join(part.trim_matches('"'))).unwrap() + "\n",
            None => format!("{line}\n"),
        };
        for (name, joined) in ALL {
            let file = fs::read_to_string(folder.with_file_name(name)).unwrap();
            let expanded: String =
                file.lines().skip_while(|line| !line.starts_with('#')).map(expand).collect();
            assert!(expanded == joined, "{name}");
        }
    }
}
