//! Pure code that both the CPU twin and the copies use.

pub(crate) mod layout;
pub(crate) mod zeroed;
