//! Writes the PTX of the kernel that `TEXREF_ENTRY` names. Each has a module of its own, so that a first call compiles
//! only the one that it needs.

use std::env;

fn main() -> Result<(), texref_build::Error> {
    println!("cargo::rerun-if-env-changed=TEXREF_ENTRY");
    println!("cargo::rustc-check-cfg=cfg(entry, values(any()))");
    let Ok(entry) = env::var("TEXREF_ENTRY") else { return Ok(()) };
    println!("cargo::rustc-cfg=entry={entry:?}");
    texref_build::RustKernels::bootstrap()
        .committed(format!("../../texref-core/src/copy/builtin/resample/{entry}.ptx"))
        .compile()
}
