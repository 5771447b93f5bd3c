//! The messages that the pages quote are the real ones.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use texref::Error;
use texref::prelude::*;

use crate::page::{Page, Row, assert_none, in_repository, quoted};

const CASES: &str = "ui-tests/cases";

/// The rows of rules.md that have that column.
fn rows_with(column: &str) -> Vec<Row> {
    let mut rows = Page::read("docs/rules.md").rows;
    rows.retain(|row| row.get(column).is_some());
    assert!(!rows.is_empty(), "no table has the column {column}");
    rows
}

/// Leaves out the paths that the compiler puts before texref's names.
fn without_paths(text: &str) -> String {
    let mut parts = text.split("texref::");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, mut part| {
        let is_module = |name: &str| name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        while let Some((_, rest)) = part.split_once("::").filter(|(name, _)| is_module(name)) {
            part = rest;
        }
        text + part
    })
}

/// The compiler's first line for a case, without its code.
fn headline(case: &str) -> Option<String> {
    let file = in_repository(CASES).join(case);
    let snapshot = fs::read_to_string(file.with_extension("stderr")).ok()?;
    let (_, message) = snapshot.lines().find(|line| line.starts_with("error"))?.split_once(": ")?;
    file.with_extension("rs")
        .exists()
        .then(|| without_paths(message.trim_start_matches("evaluation panicked: ")))
}

#[test]
fn each_compile_error_is_that_of_its_first_case_and_every_case_exists() {
    let mut complaints = Vec::new();
    for row in rows_with("Case") {
        let (quote, cases) = (row.get("Message").unwrap(), Vec::from_iter(quoted(row.get("Case").unwrap())));
        assert!(!cases.is_empty(), "no case is named for: {quote}");
        for (index, case) in cases.into_iter().enumerate() {
            match headline(case) {
                None => complaints.push(format!("there is no case {case}")),
                Some(real) if index == 0 && real != quote => {
                    complaints.push(format!("{case} is quoted as\n    {quote}\n  but says\n    {real}"))
                }
                Some(_) => {}
            }
        }
    }
    assert_none(complaints);
}

#[test]
fn each_block_of_compiler_output_is_lines_of_a_snapshot() {
    // Line numbers, the gutter and indentation depend on the file.
    let lines = |text: &str| {
        let bare = |line: &str| line.trim_start_matches(|letter| "0123456789 |".contains(letter)).to_owned();
        Vec::from_iter(without_paths(text).lines().map(bare))
    };
    let files = fs::read_dir(in_repository(CASES)).unwrap().map(|entry| entry.unwrap().path());
    let snapshots = files.filter(|file| file.extension().is_some_and(|extension| extension == "stderr"));
    let snapshots = Vec::from_iter(snapshots.map(|file| lines(&fs::read_to_string(file).unwrap())));

    let mut blocks = Vec::from_iter(Page::all().flat_map(|page| page.blocks));
    blocks.retain(|block| block.code.starts_with("error"));
    assert!(!blocks.is_empty());
    blocks.retain(|block| {
        let shown = lines(&block.code);
        !snapshots.iter().any(|snapshot| shown.iter().all(|line| snapshot.contains(line)))
    });
    assert_none(blocks.into_iter().map(|block| format!("no case gives\n{}", block.code)));
}

/// The source of `Error`, wherever the core keeps it. The enum is `non_exhaustive`, so no `match` can list it.
fn error_source(folder: &Path) -> Option<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).find_map(|path| {
        if path.is_dir() {
            return error_source(&path);
        }
        fs::read_to_string(path).ok().filter(|source| source.contains("\npub enum Error {"))
    })
}

/// Each variant's name, and the format string of its message.
fn variants() -> Vec<(String, String)> {
    let source = error_source(&in_repository("texref-core/src")).expect("the core defines `Error`");
    let tokens = Vec::from_iter(source.parse::<TokenStream>().unwrap());
    let body = tokens.windows(3).find_map(|window| match window {
        [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body)] => {
            (keyword == "enum" && name == "Error").then(|| body.stream())
        }
        _ => None,
    });
    let (mut variants, mut format) = (Vec::new(), None);
    for token in body.unwrap() {
        match token {
            TokenTree::Group(attribute) if attribute.delimiter() == Delimiter::Bracket => {
                if let [TokenTree::Ident(name), TokenTree::Group(arguments)] =
                    &Vec::from_iter(attribute.stream())[..]
                    && name == "error"
                {
                    format =
                        arguments.stream().into_iter().next().map(|literal| unescaped(&literal.to_string()));
                }
            }
            TokenTree::Ident(name) => {
                variants.push((name.to_string(), format.take().expect("an `#[error]`")))
            }
            _ => {}
        }
    }
    variants
}

/// The text of a string literal, on one line as in a table's cell.
fn unescaped(literal: &str) -> String {
    let lines = literal[1..literal.len() - 1].split("\\\n").map(str::trim_start);
    String::from_iter(lines).replace("\\n", " ").replace("\\\"", "\"")
}

/// Whether `format` gives `message`, with some value for each of its `{…}`.
fn gives(format: &str, message: &str) -> bool {
    let Some((words, rest)) = format.split_once('{') else { return format == message };
    let (_, rest) = rest.split_once('}').unwrap();
    message.strip_prefix(words).is_some_and(|message| {
        (1..=message.len()).filter_map(|end| message.get(end..)).any(|message| gives(rest, message))
    })
}

#[test]
fn every_variant_of_error_is_listed_once_with_its_message() {
    let (rows, variants) = (rows_with("Variant"), variants());
    let name_in = |row: &Row| row.get("Variant").unwrap().trim_matches('`').to_owned();
    let mut complaints = Vec::new();
    for (name, format) in &variants {
        let quotes = rows.iter().filter(|row| name_in(row) == *name).map(|row| row.get("Message").unwrap());
        match Vec::from_iter(quotes)[..] {
            [quote] if gives(format, quote) => {}
            [quote] => complaints.push(format!("{name} is quoted as\n    {quote}\n  but says\n    {format}")),
            ref quotes => complaints.push(format!("{name} is listed {} times", quotes.len())),
        }
    }
    let unknown = rows.iter().map(name_in).filter(|listed| variants.iter().all(|(name, _)| name != listed));
    assert_none(complaints.into_iter().chain(unknown.map(|name| format!("there is no variant {name}"))));
}

/// A format string does not show the limits and the advice that its fields carry.
#[test]
fn the_errors_that_need_no_gpu_are_quoted_word_for_word() {
    let plain = texture!(<f32, D2>);
    let chain = plain.set_coords(Normalized).set_mipmap_filter_mode(Point);
    let bordered = texture!(<i16, D2>).set_read_mode(NormalizedFloat).set_address_mode(UnnormalizedBorder);
    texture! { Photo<f32, D2>; }
    let errors: [Option<Error>; 8] = [
        plain.host(&[], [0, 1]).err(),
        plain.host(&[0.0; 5], [3, 2]).err(),
        plain.host(&[0.0], [1, 1]).unwrap().sample_into(&[[0.0; 2]; 4], &mut [0.0; 3]).err(),
        chain.host_mipmapped(&[[0.0]; 9], [4, 4]).err(),
        chain.set_mipmap_level_bias(f32::NAN).host_mipmapped(&[[0.0]], [1, 1]).err(),
        chain.set_mipmap_level_clamp(5.0, 1.0).host_mipmapped(&[[0.0]], [1, 1]).err(),
        bordered.set_border_color(-1000.0_f32).host(&[0], [1, 1]).err(),
        Photo::cuda_alias("a b").err(),
    ];
    let rows = rows_with("Variant");
    let messages = errors.map(|error| error.expect("each call is refused").to_string()).into_iter();
    let unquoted = messages.filter(|message| rows.iter().all(|row| row.get("Message") != Some(message)));
    assert_none(unquoted.map(|message| format!("no row says: {message}")));
}

#[test]
fn a_format_gives_only_its_own_words() {
    let format = unescaped("\"level {level} has \\\n     {size:?} \\\"texels\\\"\"");
    assert!(gives(&format, "level 1 has [2, 1] \"texels\""));
    for other in ["level  has 2 \"texels\"", "level 1 had 2 \"texels\"", "level 1 has 2 \"texels\"; more"] {
        assert!(!gives(&format, other), "{other}");
    }
}
