//! The pages' code blocks, as `build.rs` writes them.

#![allow(dead_code, unused_imports, unused_variables, reason = "an example shows a value without using it")]

use std::env;
use std::path::Path;
use std::process::{ExitCode, Termination};

use crate::page::{Page, assert_none, in_repository};

include!(concat!(env!("OUT_DIR"), "/blocks.rs"));

/// A value that a page takes for granted.
fn given<T>() -> T {
    unreachable!("fragments are compiled, and not run")
}

/// Runs a whole block, where the files that it writes do no harm.
fn run<Outcome: Termination>(main: fn() -> Outcome) {
    env::set_current_dir(env!("CARGO_TARGET_TMPDIR")).unwrap();
    assert_eq!(main().report(), ExitCode::SUCCESS);
}

#[test]
fn no_block_escapes_its_test() {
    let mut complaints = Vec::new();
    for page in Page::all() {
        for block in &page.blocks {
            let has = |words: &[&str]| words.iter().any(|word| block.code.contains(word));
            let start = block.code.lines().next().unwrap_or_default();
            let is_compiled = |file| {
                // `build.rs` writes the file only for a `kernels!` that names it.
                let module =
                    page.path.file_stem().unwrap().to_string_lossy().to_lowercase().replace('-', "_");
                Path::new(env!("OUT_DIR")).join(module).join(file).is_file()
            };
            let complaint = match block.info.as_str() {
                "rust" if !has(&["fn main(", "// src/"]) => {
                    "does not run: give it a `main`, or mark it `no_run`"
                }
                "rust,no_run" if !has(&["stream", "ctx", "! {", "// build.rs"]) => {
                    "needs no GPU: give it a `main`, and let it run"
                }
                "cuda" if !start.strip_prefix("// ").is_some_and(is_compiled) => {
                    "is not compiled: name its file in a first comment, and in a `kernels!`"
                }
                "rust" | "rust,no_run" | "cuda" | "sh" | "text" | "toml" => continue,
                _ => "has a language or an attribute that no test knows",
            };
            complaints.push(format!("{}: the block `{start}` {complaint}", page.path.display()));
        }
    }
    assert_none(complaints);
}

#[test]
fn the_tutorial_draws_the_picture_that_it_shows() {
    let shown = image::open(in_repository("docs/pictures/tutorial.png")).unwrap().into_rgba8();
    assert_eq!(shown.width() as usize, tutorial::PICTURE[0]);
    assert!(*shown == *tutorial::draw_on_cpu().unwrap().as_ref().as_flattened());
}
