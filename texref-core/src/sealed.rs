//! Closes texref's traits to other crates.

/// Keeps other crates from implementing a trait whose implementations texref relies on.
#[diagnostic::on_unimplemented(
    message = "only texref's own types can implement this trait",
    label = "texref relies on each implementation to read the right texels"
)]
pub trait Sealed {
    /// Rules out `dyn Theirs` for another crate's subtrait, which would be a sealed type of that crate's own.
    const NO_TRAIT_OBJECTS: () = ();
}
