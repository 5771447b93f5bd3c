//! Closes this crate's traits to other crates, and declares the types and cases that they hold for.

/// Keeps other crates from implementing a trait whose implementations texref relies on.
#[diagnostic::on_unimplemented(
    message = "only texref's own types can implement this trait",
    label = "texref relies on each implementation to read the right texels"
)]
pub trait Sealed {
    /// Rules out `dyn Theirs` for another crate's subtrait, which would be a sealed type of that crate's own.
    const NO_TRAIT_OBJECTS: () = ();
}

/// Seals a rule that holds for every type and itself. Other crates cannot name it, nor get it from a trait object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `{T}`, and no impl can make it so",
    label = "this rule compares two types"
)]
pub trait Is<T>: Sized {}
#[diagnostic::do_not_recommend]
impl<T> Is<T> for T {}

/// Declares unit marker types.
macro_rules! markers {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name;
        impl $crate::sealed::Sealed for $name {}
    )*};
}
pub(crate) use markers;

/// Lists the cases in which a rule holds, and keeps that list out of the rule's error.
macro_rules! holds {
    ($($(<$($parameter:ident),*>)? $subject:ident $(<$($argument:ty),*>)?: $rule:path;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl $(<$($parameter),*>)? $rule for $subject $(<$($argument),*>)? {}
    )*};
}
pub(crate) use holds;
