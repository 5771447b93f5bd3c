//! Refuses code that rustc accepts for the GPU, but that would not load there, or would differ from the CPU's.

use crate::error::{Error, Result};

/// What texref's panic handler uses: a call of the driver's, and a flag.
const OWN: [&str; 2] = ["__assertfail", "texref_has_panicked"];

/// Refuses a call of a function that has no code.
pub fn check_calls(ptx: &str) -> Result<()> {
    let declared = ptx.lines().filter(|line| line.starts_with(".extern .func"));
    let mut names = declared.filter_map(|line| Some(line.split_whitespace().last()?.trim_end_matches("()")));
    match names.find(|name| !OWN.contains(name)) {
        Some(name) => Err(Error::MissingFunction { function: readable(name) }),
        None => Ok(()),
    }
}

/// Reads the LLVM code that the PTX is made from, since only that still shows a remainder as one instruction.
pub fn check_instructions(ir: &str) -> Result<()> {
    let mut symbol = "";
    for line in ir.lines() {
        let (head, definition) = line.split_once(" = ").unwrap_or_default();
        let (mut words, function) = (definition.split_whitespace(), || readable(symbol));
        if line.starts_with("define ") {
            let name = line.split_once('@').and_then(|(_, rest)| rest.split('(').next()).unwrap_or_default();
            symbol = name.strip_suffix(&texref_ptx::rust::symbol("")).unwrap_or(name);
        } else if let Some(name) = head.strip_prefix('@') {
            let is_mutable = words.find(|&word| word == "global" || word == "constant") == Some("global");
            if is_mutable && !name.starts_with("llvm.") && !OWN.contains(&name) {
                return Err(Error::MutableStatic { name: readable(name) });
            }
        } else {
            match words.next() {
                Some("frem") => return Err(Error::FloatRemainder { function: function() }),
                Some("udiv" | "sdiv" | "urem" | "srem") if words.any(|word| word == "i128") => {
                    return Err(Error::WideDivision { function: function() });
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn readable(symbol: &str) -> String {
    // The optimizer numbers the parts of a static that it has split.
    let symbol = symbol.trim_matches('"').trim_end_matches(".0").replace("_$_", ".");
    format!("{:#}", rustc_demangle::demangle(&symbol))
}
