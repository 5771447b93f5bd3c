//! Each file in `cases/` makes one mistake, and its `.stderr` is what the compiler says.
//!
//! A case starts with one or more lines ``// Fix: `old` -> `new` ``. Making those replacements gives its twin,
//! which must compile. To write the snapshots anew, set `TRYBUILD=overwrite`.

mod scratch;

use std::collections::HashMap;
use std::fs;

use self::scratch::Scratch;

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "the snapshots have the layout of Rust 1.95")]
fn errors_match_their_snapshots() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}

/// Needs no particular compiler: it compares only the headline, and only the code of the compiler's own errors.
#[test]
fn each_mistake_is_one_error_and_its_twin_compiles() {
    let cases = read_cases();
    let errors = check_all(&cases);
    let mut failures = Vec::new();
    for Case { name, headline, .. } in &cases {
        match errors.get(name).map(Vec::as_slice) {
            Some([error]) if is_same_error(error, headline) => {}
            found => failures.push(format!("{name} should give only `{headline}`, but gave {found:#?}")),
        }
        match errors.get(&format!("{name}_fixed")).map(Vec::as_slice) {
            Some([]) => {}
            found => failures.push(format!("the twin of {name} should compile, but gave {found:#?}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

struct Case {
    name: String,
    source: String,
    headline: String,
}

fn read_cases() -> Vec<Case> {
    let paths = fs::read_dir("cases").unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| {
            let snapshot = fs::read_to_string(path.with_extension("stderr")).unwrap_or_default();
            Case {
                name: path.file_stem().unwrap().to_str().unwrap().to_owned(),
                source: fs::read_to_string(&path).unwrap(),
                headline: snapshot.lines().find(|line| line.starts_with("error")).unwrap_or("?").to_owned(),
            }
        })
        .collect();
    assert!(!cases.is_empty());
    cases
}

fn twin(Case { name, source, .. }: &Case) -> String {
    let (fixes, code): (Vec<_>, Vec<_>) = source.lines().partition(|line| line.starts_with("// Fix: `"));
    assert!(!fixes.is_empty(), "{name} has no `// Fix:` line");
    fixes.iter().fold(code.join("\n"), |code, fix| {
        let (old, new) = fix["// Fix: `".len()..fix.len() - 1].split_once("` -> `").unwrap();
        assert!(code.contains(old), "{name} does not contain `{old}`");
        code.replace(old, new)
    })
}

fn is_same_error(found: &str, headline: &str) -> bool {
    // Unmet bounds and macros speak in texref's words. The compiler words the rest, and may reword them.
    match headline.split_once(':') {
        Some(("error" | "error[E0277]", _)) => found == headline,
        Some((code, _)) => found.starts_with(code),
        None => false,
    }
}

/// Checks every case and twin, and returns the headlines of each one's errors.
fn check_all(cases: &[Case]) -> HashMap<String, Vec<String>> {
    let scratch = Scratch::with_kernels("cases");
    for case in cases {
        scratch.write(&format!("src/bin/{}.rs", case.name), &case.source);
        scratch.write(&format!("src/bin/{}_fixed.rs", case.name), twin(case));
    }
    scratch.check()
}
