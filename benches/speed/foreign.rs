//! Memory that others own.

use crate::bench::{Bench, Result};

pub fn rows(_: &mut Bench) -> Result {
    Ok(())
}
