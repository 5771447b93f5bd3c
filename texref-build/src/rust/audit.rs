//! Refuses code that rustc accepts for the GPU, but that would not load there, or would differ from the CPU's.

use crate::error::{Error, Result};

/// What texref's panic handler uses: a call of the driver's, and a flag.
const OWN: [&str; 2] = ["__assertfail", "texref_has_panicked"];

/// `ir` is the LLVM code that `ptx` was made from. Only it still shows a remainder as one instruction.
pub fn check(ptx: &str, ir: &str) -> Result<()> {
    let mut function = "";
    for line in ir.lines() {
        let (head, definition) = line.split_once(" = ").unwrap_or_default();
        let mut keywords = definition.split_whitespace();
        if line.starts_with("define ") {
            function = line.split_once('@').and_then(|(_, rest)| rest.split('(').next()).unwrap_or_default();
        } else if let Some(name) = head.strip_prefix('@') {
            let is_mutable = keywords.find(|&word| word == "global" || word == "constant") == Some("global");
            if is_mutable && !name.starts_with("llvm.") && !OWN.contains(&name) {
                return Err(Error::MutableStatic { name: readable(name) });
            }
        } else if keywords.next() == Some("frem") {
            return Err(Error::FloatRemainder { function: readable(function.trim_end_matches("_kernel")) });
        }
    }
    let declared = ptx.lines().filter(|line| line.starts_with(".extern .func"));
    match declared.filter_map(|line| line.split_whitespace().last()).find(|name| !OWN.contains(name)) {
        Some(name) => Err(Error::MissingFunction { function: readable(name.trim_end_matches("()")) }),
        None => Ok(()),
    }
}

fn readable(symbol: &str) -> String {
    // The optimizer numbers the parts of a static that it has split.
    let symbol = symbol.trim_matches('"').trim_end_matches(".0").replace("_$_", ".");
    format!("{:#}", rustc_demangle::demangle(&symbol))
}
