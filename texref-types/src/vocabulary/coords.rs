//! The range of a texture's coordinates.

use crate::sealed::{Sealed, markers};

markers! {
    /// Coordinates count texels: the first texel spans `0.0..1.0`, with its centre at `0.5`. The default.
    Unnormalized;
    /// Coordinates span `0.0..1.0` over each whole axis.
    #[doc(alias = "CU_TRSF_NORMALIZED_COORDINATES")]
    Normalized;
}

/// The range of coordinates, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CoordMode {
    /// See [`Unnormalized`].
    Unnormalized,
    /// See [`Normalized`].
    Normalized,
}

/// A value of `coords`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of coordinates",
    note = "use `Unnormalized` or `Normalized`"
)]
pub trait Coords: Sealed + 'static {
    /// The same value, at run time.
    const MODE: CoordMode;
    /// `Self`. A setter returns it, so that a value of the wrong kind is reported only once.
    type Checked: Coords;
}

#[diagnostic::do_not_recommend]
impl Coords for Unnormalized {
    const MODE: CoordMode = CoordMode::Unnormalized;
    type Checked = Self;
}
#[diagnostic::do_not_recommend]
impl Coords for Normalized {
    const MODE: CoordMode = CoordMode::Normalized;
    type Checked = Self;
}
