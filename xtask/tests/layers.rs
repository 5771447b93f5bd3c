//! Imports point one way: no modules of a crate form a cycle, and the core's keep to its layers.
//!
//! A path counts as an import of the deepest module that it names. So a re-export is an import, and a module must take
//! an item from the sibling that defines it, not from their parent. Unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each may import only those before it.
const CORE_LAYERS: [&str; 18] = [
    "sealed", "error", "plan", "twin", "files", "sys", "sync", "memory", "copy", "view", "typed", "kernel",
    "video", "element", "resample", "graphics", "interop", "caches",
];

type Module = Vec<String>;
/// What each module that has a file imports.
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

/// Adds the paths that continue `prefix` at the start of `tokens`: one, or several in braces.
fn read_paths(mut prefix: Module, mut tokens: &[TokenTree], paths: &mut Vec<Module>) {
    loop {
        match tokens.first() {
            Some(TokenTree::Ident(name)) if name == "crate" => prefix.clear(),
            Some(TokenTree::Ident(name)) if name == "super" => drop(prefix.pop()),
            Some(TokenTree::Ident(name)) if name != "self" => prefix.push(name.to_string()),
            Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Brace => {
                let list = Vec::from_iter(list.stream());
                let items = list.split(|token| is(Some(token), ",")).filter(|item| !item.is_empty());
                return items.for_each(|item| read_paths(prefix.clone(), item, paths));
            }
            _ => {}
        }
        if !(is(tokens.get(1), ":") && is(tokens.get(2), ":")) {
            return paths.push(prefix);
        }
        tokens = &tokens[3..];
    }
}

/// Finds the paths in some code of `module`, and the modules that it declares in files of their own.
fn scan(code: TokenStream, module: &Module, children: &mut Vec<String>, paths: &mut Vec<Module>) {
    let (tokens, mut is_test_only) = (Vec::from_iter(code), false);
    for (index, token) in tokens.iter().enumerate() {
        let before = |distance| index.checked_sub(distance).map(|index| &tokens[index]);
        match token {
            _ if is_test_only => is_test_only = !(is(Some(token), ";") || token.to_string().starts_with('{')),
            TokenTree::Group(group) if group.stream().to_string().replace(' ', "") == "cfg(test)" => {
                is_test_only = true
            }
            TokenTree::Group(group) if is(before(2), "mod") => {
                let inner = [&module[..], &[tokens[index - 1].to_string()]].concat();
                scan(group.stream(), &inner, children, paths);
            }
            TokenTree::Group(_) if is(before(1), ":") && is(before(2), ":") => {}
            TokenTree::Group(group) => scan(group.stream(), module, children, paths),
            TokenTree::Ident(name) if is(before(1), "mod") && is(tokens.get(index + 1), ";") => {
                children.push(name.to_string())
            }
            TokenTree::Ident(name) if is(tokens.get(index + 1), ":") && is(tokens.get(index + 2), ":") => {
                let is_local = ["crate", "super", "self"].iter().any(|root| name == root)
                    || children.contains(&name.to_string());
                if is_local && !(is(before(1), ":") && is(before(2), ":")) {
                    read_paths(module.clone(), &tokens[index..], paths);
                }
            }
            _ => {}
        }
    }
}

fn imports_of(read: impl Fn(&Module) -> String) -> Imports {
    let (mut paths_of, mut unread) = (BTreeMap::new(), vec![Module::new()]);
    while let Some(module) = unread.pop() {
        let (mut children, mut paths) = (Vec::new(), Vec::new());
        scan(read(&module).parse().unwrap(), &module, &mut children, &mut paths);
        unread.extend(children.into_iter().map(|child| [&module[..], &[child]].concat()));
        paths_of.insert(module, paths);
    }
    let deepest = |path: &Module| {
        (0..=path.len())
            .rev()
            .map(|length| path[..length].to_vec())
            .find(|prefix| paths_of.contains_key(prefix))
    };
    let imported = |(module, paths): (&Module, &Vec<Module>)| {
        (module.clone(), paths.iter().filter_map(deepest).filter(|other| other != module).collect())
    };
    paths_of.iter().map(imported).collect()
}

fn imports_in(package: &Path) -> Imports {
    imports_of(|module| {
        let path = package.join("src").join(module.join("/"));
        let files = [path.with_extension("rs"), path.join("mod.rs"), path.join("lib.rs")];
        files
            .iter()
            .find_map(|file| fs::read_to_string(file).ok())
            .unwrap_or_else(|| panic!("no file for {path:?}"))
    })
}

/// The shortest cycle through each module that is in one.
fn cycles(imports: &Imports) -> Vec<String> {
    let through = |start: &Module| {
        let (mut walks, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(walk) = walks.pop_front() {
            for next in &imports[walk[walk.len() - 1]] {
                let longer = [&walk[..], &[next]].concat();
                if next == start {
                    return Some(
                        Vec::from_iter(longer.iter().map(|module| format!("::{}", module.join("::"))))
                            .join(" → "),
                    );
                }
                walks.extend(seen.insert(next).then_some(longer));
            }
        }
        None
    };
    imports.keys().filter_map(through).collect()
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .find(|folder| folder.join("Cargo.lock").exists())
        .unwrap()
}

#[test]
fn no_modules_import_each_other() {
    let folders = fs::read_dir(workspace()).unwrap().map(|entry| entry.unwrap().path());
    let crates =
        folders.filter(|folder| folder.file_name().unwrap().to_string_lossy().starts_with("texref-"));
    let found = Vec::from_iter(
        crates.chain([workspace().into()]).map(|package| (cycles(&imports_in(&package)), package)),
    );
    assert!(found.len() >= 4 && found.iter().all(|(cycles, _)| cycles.is_empty()), "{found:#?}");
}

#[test]
fn the_core_imports_only_from_lower_layers() {
    let layer = |module: &Module| {
        let known = CORE_LAYERS.iter().position(|layer| Some(*layer) == module.first().map(String::as_str));
        known.unwrap_or_else(
            || if module.is_empty() { usize::MAX } else { panic!("{module:?} is in no layer") },
        )
    };
    let imports = imports_in(&workspace().join("texref-core"));
    let pairs =
        imports.iter().flat_map(|(module, imported)| imported.iter().map(move |other| (module, other)));
    let upward = Vec::from_iter(pairs.filter(|(module, other)| layer(other) > layer(module)));
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn a_cycle_is_found_through_lists_macros_and_re_exports_but_not_tests() {
    let cycles_with = |b: &'static str| {
        cycles(&imports_of(|module| {
            match module.join("::").as_str() {
                "" => "mod a; mod b; pub use a::A;",
                "a" => "mod inner; fn f() { inner::g() }",
                "a::inner" => "use crate::{b::{self, B}};",
                _ => b,
            }
            .into()
        }))
    };
    assert_eq!(cycles_with("#[cfg(test)] mod tests { use crate::A; } use other::a::A;"), [""; 0]);
    assert_eq!(cycles_with("macro_rules! m { () => { $crate::a::f() } }")[0], "::a → ::a::inner → ::b → ::a");
    assert_eq!(cycles_with("mod nested { use super::super::A; }").len(), 4);
}
