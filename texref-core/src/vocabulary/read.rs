//! How stored texels become the values that a kernel sees.

use super::{Format, Plain, Values, markers};
use crate::Sealed;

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
    /// Read any [`Filterable`](super::Filterable) texel as floats: [`NormalizedFloat`] for integers and
    /// [`Element`] for floats. It serves code that is generic over its texels.
    AsFloat;
}

/// A read mode, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReadMode {
    /// See [`Element`].
    Element,
    /// See [`NormalizedFloat`].
    NormalizedFloat,
    /// See [`Srgb`].
    Srgb,
}

impl ReadMode {
    /// The mode that takes effect: the hardware converts only 8- and 16-bit integers, and always those of a block.
    pub(crate) const fn on(self, format: Format) -> Self {
        match self {
            _ if !format.scalar().is_normalizable() => Self::Element,
            Self::Element if format.compression().is_some() => Self::NormalizedFloat,
            _ => self,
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
