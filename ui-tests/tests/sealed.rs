//! No public trait can be implemented by another crate. The traits are found in the source, so a new one is tried too.

mod scratch;

use std::fs;
use std::path::Path;

use self::scratch::Scratch;

/// The modules whose traits are all exported, with or without features.
const MODULES: [&str; 7] = ["builder", "copy", "declaration.rs", "rules", "storage", "view", "vocabulary"];
/// A kernel's parameters are the program's own types, and launching is `unsafe`.
const SKIPPED: &str = "rules/kernel.rs";
/// Its supertraits are `unsafe` to implement, and are all that it asks.
const OPEN: [&str; 1] = ["Plain"];

/// Each trait's name, with arguments for its parameters.
fn find_traits(path: &Path, found: &mut Vec<(String, String)>) {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| find_traits(&entry.unwrap().path(), found));
    }
    let source = if path.ends_with(SKIPPED) { String::new() } else { fs::read_to_string(path).unwrap() };
    for header in source.lines().filter_map(|line| line.trim().strip_prefix("pub trait ")) {
        let (name, rest) = header.split_at(header.find([':', '<', ' ']).unwrap());
        let parameters = rest.strip_prefix('<').map_or("", |rest| &rest[..rest.find('>').unwrap()]);
        let arguments = parameters.split_terminator(',').map(|parameter| match parameter.trim() {
            "'a" => "'static",
            constant if constant.starts_with("const ") => "3",
            _ => "u8",
        });
        // The seals themselves are not exported, and a macro's `$rule` is no name.
        if !(OPEN.contains(&name) || name == "Is" || name.starts_with('$')) {
            found.push((name.to_owned(), arguments.collect::<Vec<_>>().join(", ")));
        }
    }
}

#[test]
fn no_public_trait_takes_another_crates_type() {
    let (scratch, mut traits) = (Scratch::new("sealed"), Vec::new());
    MODULES.iter().for_each(|module| find_traits(&Path::new("../texref-core/src").join(module), &mut traits));
    assert!(traits.len() > 80, "only {} traits were found", traits.len());
    for (name, arguments) in &traits {
        let attempt = format!("struct Mine; impl {name}<{arguments}> for Mine {{}} fn main() {{}}");
        scratch.write(&format!("src/bin/{name}.rs"), format!("use texref::{{rules::*, *}}; {attempt}"));
    }
    let errors = scratch.check();
    // A missing item can be supplied, so only an unmet supertrait or an overlap counts.
    let is_closed =
        |name| errors[name].iter().any(|error| error.contains("E0277") || error.contains("E0119"));
    let open: Vec<_> = traits.iter().map(|(name, _)| name).filter(|&name| !is_closed(name)).collect();
    assert!(open.is_empty(), "these can be implemented: {open:?}");
}
