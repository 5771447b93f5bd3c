//! The names that C++ gives to functions and variables.

/// The namespaces and the name in a mangled `symbol`, and what follows them.
fn path(symbol: &str) -> Option<(Vec<&str>, &str)> {
    let rest = symbol.strip_prefix("_Z")?;
    let is_nested = rest.starts_with('N');
    // Each part is a length and a word. `L` marks internal linkage.
    let (mut rest, mut words) = (rest.trim_start_matches(['N', 'L']), Vec::new());
    while is_nested || words.is_empty() {
        let word = rest.trim_start_matches(|first: char| first.is_ascii_digit());
        let length = rest[..rest.len() - word.len()].parse().ok();
        let Some((word, after)) = length.and_then(|length| word.split_at_checked(length)) else { break };
        words.push(word);
        rest = after.trim_start_matches('L');
    }
    Some((words, rest))
}

/// Whether `symbol` is C++'s name for something called `name`, in any namespace.
pub(crate) fn is_mangled(symbol: &str, name: &str) -> bool {
    path(symbol).is_some_and(|(words, _)| words.last() == Some(&name))
}

/// How C++ source spells `symbol`, or `None` for an instance of a template.
pub fn source_name(symbol: &str) -> Option<String> {
    let Some((words, rest)) = path(symbol) else { return Some(symbol.into()) };
    // An unnamed namespace is open to the one around it.
    let named: Vec<_> = words.into_iter().filter(|word| !word.starts_with("_GLOBAL__N")).collect();
    (!named.is_empty() && !rest.starts_with('I')).then(|| named.join("::"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_is_spelt_as_in_its_source() {
        let names = [
            ("blur", Some("blur")),
            ("_Z4blurPf6Affine", Some("blur")),
            ("_ZN7effects4soft4blurEPf", Some("effects::soft::blur")),
            ("_ZN12_GLOBAL__N_14blurEPf", Some("blur")),
            ("_Z4blurILi3EEvPf", None),
            ("_Z99blur", None),
        ];
        for (symbol, name) in names {
            assert_eq!(source_name(symbol).as_deref(), name, "{symbol}");
        }
    }
}
