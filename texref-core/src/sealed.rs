//! Closes this crate's traits to other crates. `texref-types` has a seal of its own, because one that two crates
//! could name would be open to a third.

use texref_types::Values;

/// Keeps other crates from implementing a trait whose implementations texref relies on.
#[diagnostic::on_unimplemented(
    message = "only texref's own types can implement this trait",
    label = "texref relies on each implementation to read the right texels"
)]
pub trait Sealed {
    /// Rules out `dyn Theirs` for another crate's subtrait, which would be a sealed type of that crate's own.
    const NO_TRAIT_OBJECTS: () = ();
}

impl<T: Values, const N: usize> Sealed for [T; N] {}
