//! What a fetch outside the texture returns.

use crate::sealed::{Sealed, markers};

markers! {
    /// Outside the storage, use the nearest texel. The default address mode, and a surface's `boundary`.
    Clamp;
    /// The texture repeats. Needs [`Normalized`](crate::Normalized) coordinates.
    Wrap;
    /// The texture repeats, flipped every other time. Needs [`Normalized`](crate::Normalized) coordinates.
    Mirror;
    /// Outside the texture lies the border colour: by default zero, with an alpha of 1 for BC6H. Needs
    /// [`Normalized`](crate::Normalized) coordinates.
    Border;
    /// [`Border`] for [`Unnormalized`](crate::Unnormalized) coordinates.
    ///
    /// The driver's manual allows only clamping there. The Programming Guide allows a border as well, and the
    /// hardware honours it.
    UnnormalizedBorder;
    /// The [`Addresses::Count`] of a single mode, which serves every axis.
    EveryAxis;
}

/// The [`Addresses::Count`] of a tuple.
#[derive(Clone, Copy, Debug)]
pub struct Axes<const N: usize>;
impl<const N: usize> Sealed for Axes<N> {}

/// An address mode, at run time. As a setter's argument it needs normalized coordinates, like [`Wrap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "CUaddress_mode")]
pub enum AddressMode {
    /// See [`Clamp`].
    #[default]
    Clamp,
    /// See [`Wrap`].
    Wrap,
    /// See [`Mirror`].
    Mirror,
    /// See [`Border`] and [`UnnormalizedBorder`].
    Border,
}
impl Sealed for AddressMode {}

/// A value of `address_mode`: one mode for every axis, or a tuple with one for each.
///
/// Each `First…` type is the first mode with that property, or `Else` if there is none. The rules check that
/// one mode, so that a tuple gives one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an address mode",
    note = "use `Clamp`, `Wrap`, `Mirror`, `Border`, `UnnormalizedBorder` or an `AddressMode`, or a tuple with \
            one of them for each axis"
)]
pub trait Addresses: Sealed + Copy + Default + 'static {
    /// `Self`. A setter returns it, so that a value of the wrong kind is reported only once.
    type Checked: Addresses;
    /// How many modes were given.
    type Count;
    #[doc(hidden)]
    type FirstNormalized<Else>;
    #[doc(hidden)]
    type FirstUnnormalized<Else>;
    #[doc(hidden)]
    type FirstBorder<Else>;

    /// The mode along x, y and z.
    fn modes(self) -> [AddressMode; 3];
}

macro_rules! single_modes {
    ($($name:ident: $mode:expr, $normalized:ty, $unnormalized:ty, $border:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Addresses for $name {
            type Checked = Self;
            type Count = EveryAxis;
            type FirstNormalized<Else> = $normalized;
            type FirstUnnormalized<Else> = $unnormalized;
            type FirstBorder<Else> = $border;

            #[inline]
            fn modes(self) -> [AddressMode; 3] {
                [$mode(self); 3]
            }
        }
    )*};
}
single_modes! {
    Clamp: |_| AddressMode::Clamp, Else, Else, Else;
    Wrap: |_| AddressMode::Wrap, Self, Else, Else;
    Mirror: |_| AddressMode::Mirror, Self, Else, Else;
    Border: |_| AddressMode::Border, Self, Else, Border;
    UnnormalizedBorder: |_| AddressMode::Border, Else, Self, Border;
    AddressMode: core::convert::identity, Self, Else, Border;
}

macro_rules! first {
    ($property:ident:) => { Else };
    ($property:ident: $head:ident $($tail:ident)*) => { $head::$property<first!($property: $($tail)*)> };
}

macro_rules! tuples {
    ($($count:literal: $($name:ident $axis:tt),*;)*) => {$(
        impl<$($name: Sealed),*> Sealed for ($($name,)*) {}
        #[diagnostic::do_not_recommend]
        impl<$($name: Addresses<Count = EveryAxis>),*> Addresses for ($($name,)*) {
            type Checked = Self;
            type Count = Axes<$count>;
            type FirstNormalized<Else> = first!(FirstNormalized: $($name)*);
            type FirstUnnormalized<Else> = first!(FirstUnnormalized: $($name)*);
            type FirstBorder<Else> = first!(FirstBorder: $($name)*);

            #[inline]
            fn modes(self) -> [AddressMode; 3] {
                let mut modes = [AddressMode::Clamp; 3];
                $(modes[$axis] = self.$axis.modes()[0];)*
                modes
            }
        }
    )*};
}
tuples! {
    1: X 0;
    2: X 0, Y 1;
    3: X 0, Y 1, Z 2;
}
