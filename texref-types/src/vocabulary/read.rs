//! How stored texels become the values that a kernel sees.

use super::texel::{Plain, Values};
use crate::format::Format;
use crate::sealed::{Sealed, markers};

markers! {
    /// Read texels as stored, with `f16` widened to `f32`. The default, as in CUDA C++.
    #[doc(alias = "CU_TRSF_READ_AS_INTEGER", alias = "cudaReadModeElementType")]
    Element;
    /// Read 8- and 16-bit integers as floats: `0.0..=1.0`, or `-1.0..=1.0` if they are signed.
    #[doc(alias = "cudaReadModeNormalizedFloat")]
    NormalizedFloat;
    /// Decode `u8` texels, or the colours of `Bc1`, `Bc2`, `Bc3` and `Bc7`, from sRGB to linear light, before
    /// blending. The last of two or four channels is alpha, and is only scaled.
    #[doc(alias = "CU_TRSF_SRGB")]
    Srgb;
    /// Read any [`Filterable`](crate::Filterable) texel as floats: [`NormalizedFloat`] for integers and
    /// [`Element`] for floats. It serves code that is generic over its texels.
    AsFloat;
}

/// A read mode, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadMode {
    /// See [`Element`].
    Element,
    /// See [`NormalizedFloat`].
    NormalizedFloat,
    /// See [`Srgb`].
    Srgb,
}

/// What each channel of a fetch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fetched {
    /// An `f32`, from a stored float.
    Float,
    /// An `f32`, scaled or decoded from a stored integer.
    Scaled,
    /// The stored integer, which has a sign.
    Signed,
    /// The stored integer, which has none.
    Unsigned,
}

impl Fetched {
    /// Whether it is an `f32`.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Scaled)
    }
}

impl ReadMode {
    /// The mode that takes effect on a format: the hardware converts only 8- and 16-bit integers, and always those
    /// of a block.
    #[inline]
    pub const fn on(self, format: Format) -> Self {
        match self {
            _ if !format.scalar().is_normalizable() => Self::Element,
            Self::Element if !format.is_channels() => Self::NormalizedFloat,
            _ => self,
        }
    }

    /// What a fetch from that format returns in this mode.
    // The driver's flags, the twin and the checker follow this. `Read::Value` and texref.cuh are tested against it.
    #[inline]
    pub const fn fetched(self, format: Format) -> Fetched {
        match self.on(format) {
            Self::NormalizedFloat | Self::Srgb => Fetched::Scaled,
            Self::Element if format.scalar().is_float() => Fetched::Float,
            Self::Element if format.scalar().is_signed() => Fetched::Signed,
            Self::Element => Fetched::Unsigned,
        }
    }
}

/// A value of `read_mode`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read mode",
    note = "use `Element`, `NormalizedFloat`, `Srgb` or `AsFloat`"
)]
pub trait Read: Sealed + 'static {
    /// The same value at run time, for 8- and 16-bit integer texels.
    const MODE: ReadMode;
    /// `Self`. A setter returns it, so that a value of the wrong kind is reported only once.
    type Checked: Read;
    /// What a fetch returns for texels of type `T`.
    type Value<T: Values>: Plain;
}

macro_rules! read_modes {
    ($($name:ident: $mode:ident, $value:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Read for $name {
            const MODE: ReadMode = ReadMode::$mode;
            type Checked = Self;
            type Value<T: Values> = T::$value;
        }
    )*};
}
read_modes! {
    Element: Element, Element;
    NormalizedFloat: NormalizedFloat, Floats;
    Srgb: Srgb, Floats;
    AsFloat: NormalizedFloat, Floats;
}
