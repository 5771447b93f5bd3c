//! That two types are one.

/// `Self` is `T`. As a bound it leaves the wording to the rule that uses it, where `Type = T` would not.
pub trait Same<T>: Is<T> {}
impl<T> Same<T> for T {}

/// Seals a rule that holds for every type and itself. Other crates cannot name it, nor get it from a trait object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `{T}`, and no impl can make it so",
    label = "this rule compares two types"
)]
pub trait Is<T>: Sized {}
#[diagnostic::do_not_recommend]
impl<T> Is<T> for T {}
