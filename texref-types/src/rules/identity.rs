//! That two types are one.

use crate::sealed::Is;

/// `Self` is `T`. As a bound it leaves the wording to the rule that uses it, where `Type = T` would not.
pub trait Same<T>: Is<T> {}
impl<T> Same<T> for T {}
