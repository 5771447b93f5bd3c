//! Whether a user's text is a name.

use crate::error::{Error, Result};

/// Refuses text that is not a PTX identifier. Mangled C++ names are.
pub(crate) fn symbol(name: &str) -> Result<()> {
    if texref_ptx::is_symbol(name) { Ok(()) } else { Err(Error::InvalidName { name: name.to_owned() }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_identifiers_are_names() {
        for name in ["photo", "_ZN2ns5photoE", "a$1"] {
            assert_eq!(symbol(name), Ok(()));
        }
        for name in ["", "1st", "pho to", "photo\0other", "a;b", "phöto"] {
            assert_eq!(symbol(name), Err(Error::InvalidName { name: name.into() }));
        }
    }
}
