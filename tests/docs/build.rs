//! Turns the code blocks of each page into a module of the test program.
//!
//! - A Rust block is *whole* if it has a `main`, or if its first line names its file, as in `// src/lib.rs`. It is
//!   compiled as it stands, and its `main` runs unless the block is marked `no_run`.
//! - Any other Rust block is a *fragment*, which needs a GPU and is only compiled. A page's fragments follow one another
//!   in one function, after `preambles/PAGE.rs`. They see the prelude, and the `pub` items of the page's whole blocks.
//! - A `cuda` block whose first line names its file is what that name means to the page's `kernels!`.
//! - A module that is `built from` a file is compiled as one `from` it. A block that is a `// build.rs` is left to
//!   `.ci/check-porting` and `.ci/check-tutorial`, which run it, and so is the code that needs its `Kernels`.
//!
//! Each line keeps its number, so an error at `storage.rs:37` is on line 37 of storage.md. The preamble is line 1.

use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

struct Block {
    info: String,
    /// How many lines of the page come before its code.
    line: usize,
    code: String,
}

impl Block {
    fn file(&self) -> Option<&str> {
        let comment = self.code.lines().next()?.strip_prefix("// ")?;
        (comment.contains('/') && !comment.contains(' ')).then_some(comment)
    }

    fn needs_build_script(&self) -> bool {
        ["// build.rs", " from crate ", "tutorial::{Kernels"].iter().any(|words| self.code.contains(words))
    }

    fn has_main(&self) -> bool {
        self.code.lines().any(|line| line.starts_with("fn main("))
    }

    /// Adds the code to `source`, on the lines that it has in the page.
    fn append_to(&self, source: &mut String) {
        *source += &"\n".repeat(self.line - source.matches('\n').count());
        *source += &self.code.replace("#![no_std]", "");
    }
}

fn blocks_of(page: &str) -> Vec<Block> {
    let (mut events, mut blocks) = (Parser::new(page).into_offset_iter(), Vec::new());
    while let Some((event, span)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let text = |(event, _)| if let Event::Text(text) = event { Some(text.to_string()) } else { None };
            let (line, code) =
                (page[..span.start].matches('\n').count() + 1, events.by_ref().map_while(text));
            blocks.push(Block { info: info.to_string(), line, code: code.collect() });
        }
    }
    blocks
}

/// Each `Name from "file.cu"` in some code.
fn kernel_files(code: &str) -> Vec<(&str, &str)> {
    let named = |(at, separator): (usize, &str)| {
        let file = code[at + separator.len()..].split('"').next()?;
        Some((code[..at].split_whitespace().next_back()?, file))
    };
    code.match_indices(" from \"").filter_map(named).collect()
}

fn module_of(root: &Path, page: &str, out: &Path) -> String {
    let name = Path::new(page).file_stem().unwrap().to_str().unwrap().to_lowercase().replace('-', "_");
    let write = |file: &str, text: &str| {
        let path = out.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    };
    let blocks =
        blocks_of(&fs::read_to_string(root.join(page)).unwrap().replace(" built from \"", " from \""));
    let include = |file: String, source: &str| {
        let located = kernel_files(source).into_iter().fold(source.to_owned(), |source, (_, file)| {
            let path = match blocks.iter().find(|block| block.file() == Some(file)) {
                Some(block) => write(&format!("{name}/{file}"), &block.code),
                None => root.join(file),
            };
            source.replace(&format!("from {file:?}"), &format!("from {path:?}"))
        });
        format!("include!({:?});", write(&file, &located))
    };

    let mut items = String::new();
    let preamble = fs::read_to_string(format!("preambles/{name}.rs")).unwrap_or_default();
    let mut fragments = Vec::from_iter(preamble.lines().filter(|line| !line.starts_with("//"))).join(" ");
    for block in blocks.iter().filter(|block| block.info.starts_with("rust") && !block.needs_build_script()) {
        if !block.has_main() && block.file().is_none() {
            block.append_to(&mut fragments);
            continue;
        }
        let (module, mut source) = (format!("line_{}", block.line), String::new());
        block.append_to(&mut source);
        if block.has_main() && block.info == "rust" {
            source += "#[test] fn runs() { crate::blocks::run(main) }";
        }
        let code = include(format!("{name}_{module}.rs"), &source);
        items += &format!("pub use {module}::*; mod {module} {{ use crate::blocks::{name}; {code} }}\n");
    }

    if !fragments.is_empty() {
        let compile = |(module, _)| format!("{module}::compile(&[])?;");
        let compiles = String::from_iter(kernel_files(&fragments).into_iter().map(compile));
        // The early return depends on an argument, because unreachable code is not borrow-checked.
        let function = format!(
            "#[allow(clippy::undocumented_unsafe_blocks)] \
             fn fragments(kernels_only: bool) -> Result<(), Box<dyn std::error::Error>> {{ \
             use {{crate::blocks::given, std::sync::Arc, texref::prelude::*}}; \
             {compiles} if kernels_only {{ return Ok(()); }} {fragments} Ok(()) }}"
        );
        items += &include(format!("{name}.rs"), &function);
        if !compiles.is_empty() {
            items += r#"#[test] #[ignore = "needs NVRTC"]
                fn nvrtc_accepts_the_kernels() { fragments(true).unwrap() }"#;
        }
    }
    format!("pub mod {name} {{ {items} }}\n")
}

fn main() {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let root = package.ancestors().find(|folder| folder.join("Cargo.lock").exists()).unwrap();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    // The tests take a file here as proof that a block is compiled, so none may be left from an earlier build.
    fs::remove_dir_all(&out).and_then(|()| fs::create_dir(&out)).unwrap();

    let mut pages = Vec::from(["README.md", "CHANGELOG.md", "src/device.md"].map(String::from));
    for input in pages.iter().map(String::as_str).chain(["docs"]) {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    println!("cargo::rerun-if-changed=preambles");
    let guides = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    pages.extend(guides.map(|file| format!("docs/{}", file.display())).filter(|file| file.ends_with(".md")));
    pages.sort();

    let modules = String::from_iter(pages.iter().map(|page| module_of(root, page, &out)));
    fs::write(out.join("blocks.rs"), modules).unwrap();
    println!("cargo::rustc-env=REPOSITORY={}", root.display());
    println!("cargo::rustc-env=PAGES={}", pages.join(","));
}
