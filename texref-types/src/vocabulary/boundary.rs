//! What a surface access outside the array does.

use super::address::Clamp;
use crate::sealed::{Sealed, markers};

markers! {
    /// An access outside the surface stops the kernel, and with it the context. The default.
    Trap;
    /// Outside the surface, reads give zero and writes are dropped.
    Zero;
}

/// A surface's boundary, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "cudaSurfaceBoundaryMode")]
pub enum BoundaryMode {
    /// See [`Trap`].
    Trap,
    /// See [`Clamp`].
    Clamp,
    /// See [`Zero`].
    Zero,
}

/// A value of `boundary`.
///
/// The boundary is part of each surface instruction, not of the driver's state. It takes effect through the
/// kernel's type for the declaration.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a surface boundary",
    note = "use `Trap`, `Clamp` or `Zero`"
)]
pub trait Boundary: Sealed + 'static {
    /// The same value, at run time.
    const MODE: BoundaryMode;
}

#[diagnostic::do_not_recommend]
impl Boundary for Trap {
    const MODE: BoundaryMode = BoundaryMode::Trap;
}
#[diagnostic::do_not_recommend]
impl Boundary for Clamp {
    const MODE: BoundaryMode = BoundaryMode::Clamp;
}
#[diagnostic::do_not_recommend]
impl Boundary for Zero {
    const MODE: BoundaryMode = BoundaryMode::Zero;
}
