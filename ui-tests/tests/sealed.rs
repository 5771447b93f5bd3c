//! No public trait can be implemented by another crate. The traits are found in the source, so a new one is tried too.

mod scratch;

use std::fs;
use std::path::Path;

use self::scratch::Scratch;

/// Each crate, and a way to name every trait that it exports. A program can depend on either directly.
const CRATES: [(&str, &str); 2] = [
    ("texref-types", "texref_types::{device::*, filters::*, rules::*, *}"),
    ("texref-core", "texref_core::{rules::*, *}"),
];
/// `closed.rs` tries the traits of kernels' parameters and arguments, and of resampling.
const SKIPPED: [&str; 3] = ["src/kernel", "src/element", "src/resample"];
/// `Plain` asks only for supertraits that are `unsafe` to implement. The macros implement the other two, which hold
/// nothing but choices that the rules check.
const OPEN: [&str; 3] = ["Plain", "DeclaredTexture", "DeclaredSurface"];
/// Seals, and other traits that must stay out of reach.
const UNEXPORTED: [&str; 7] =
    ["Sealed", "Is", "FromTextureMacro", "FromSurfaceMacro", "MadeOf", "AnySlice", "AnySliceMut"];

/// Each trait's name, with arguments for its parameters.
fn find_traits(path: &Path, found: &mut Vec<(String, String)>) {
    if SKIPPED.iter().any(|skipped| path.ends_with(skipped)) {
        return;
    }
    if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| find_traits(&entry.unwrap().path(), found));
    }
    let source = fs::read_to_string(path).unwrap();
    for header in source.lines().filter_map(|line| line.trim().strip_prefix("pub trait ")) {
        let (name, rest) = header.split_at(header.find([':', '<', ' ']).unwrap());
        let parameters = rest.strip_prefix('<').map_or("", |rest| &rest[..rest.find('>').unwrap()]);
        let arguments = parameters.split_terminator(',').map(|parameter| match parameter.trim() {
            "'a" => "'static",
            constant if constant.starts_with("const ") => "3",
            declared if declared.ends_with(": Texture") => "Photo",
            _ => "u8",
        });
        // A macro's `$rule` is no name.
        if !(OPEN.contains(&name) || name.starts_with('$')) {
            found.push((name.to_owned(), arguments.collect::<Vec<_>>().join(", ")));
        }
    }
}

#[test]
fn no_public_trait_takes_another_crates_type() {
    let (scratch, mut attempts) = (Scratch::reaching("sealed"), Vec::new());
    for ((folder, imports), least) in CRATES.into_iter().zip([75, 25]) {
        let mut traits = Vec::new();
        find_traits(&Path::new("..").join(folder).join("src"), &mut traits);
        assert!(traits.len() > least, "only {} traits were found in {folder}", traits.len());
        for (name, arguments) in traits {
            let attempt = format!("struct Mine; impl {name}<{arguments}> for Mine {{}} fn main() {{}}");
            let source = format!("use {imports}; texref::texture! {{ Photo<u8, D2>; }} {attempt}");
            scratch.write(&format!("src/bin/{folder}-{name}.rs"), source);
            attempts.push((folder, name));
        }
    }
    let errors = scratch.check();
    let is_closed = |(folder, name): &(&str, String)| {
        // A missing item can be supplied, so only an unmet supertrait or an overlap counts.
        let codes: &[_] = if UNEXPORTED.contains(&&**name) { &["E0405"] } else { &["E0277", "E0119"] };
        errors[&format!("{folder}-{name}")].iter().any(|error| codes.iter().any(|code| error.contains(code)))
    };
    let open: Vec<_> = attempts.iter().filter(|attempt| !is_closed(attempt)).collect();
    assert!(open.is_empty(), "these can be implemented: {open:?}");
}
