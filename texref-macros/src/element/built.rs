//! Finds the PTX that the crate's build script has handed over.

use std::env;
use std::path::PathBuf;

use texref_ptx::rust::{self, Header};

pub struct Built {
    /// The variable that holds the path of the PTX.
    pub variable: String,
    pub header: Header,
}

/// Nothing for a crate with no such script, and for the programs and tests beside a library that has one.
pub fn find() -> Option<Built> {
    let variable = rust::variable(&env::var("CARGO_CRATE_NAME").ok()?);
    let file = env::var_os(&variable).filter(|_| env::var_os("CARGO_BIN_NAME").is_none())?;
    Some(Built { header: Header::read(&PathBuf::from(file)).ok()?, variable })
}
