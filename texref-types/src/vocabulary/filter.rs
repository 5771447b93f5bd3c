//! Blending between texels, and between mip levels.

use crate::sealed::{Sealed, markers};

markers! {
    /// Read the one texel, or the one level, that the coordinate falls in. The default filter.
    Point;
    /// Blend neighbouring texels or levels, with weights in steps of 1/256. The texture must read floats.
    Linear;
    /// The texture has one level. The default.
    NoMipmaps;
    /// The texture has a chain of levels.
    Mipmapped;
}

/// A filter, at run time. As a setter's argument it needs a texture that reads floats, like [`Linear`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "CUfilter_mode")]
pub enum FilterMode {
    /// See [`Point`].
    #[default]
    Point,
    /// See [`Linear`].
    Linear,
}
impl Sealed for FilterMode {}

/// A value of `filter_mode` or `mipmap_filter_mode`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a filter mode",
    note = "use `Point`, `Linear` or a `FilterMode`"
)]
pub trait Filter: Sealed + Copy + Default + 'static {
    /// The strictest filter that this type can stand for.
    const STRICTEST: FilterMode;
    /// `Self`. A setter returns it, so that a value of the wrong kind is reported only once.
    type Checked: Filter;

    /// The same value, at run time.
    #[inline]
    fn mode(self) -> FilterMode {
        Self::STRICTEST
    }
}

#[diagnostic::do_not_recommend]
impl Filter for Point {
    const STRICTEST: FilterMode = FilterMode::Point;
    type Checked = Self;
}
#[diagnostic::do_not_recommend]
impl Filter for Linear {
    const STRICTEST: FilterMode = FilterMode::Linear;
    type Checked = Self;
}
#[diagnostic::do_not_recommend]
impl Filter for FilterMode {
    const STRICTEST: FilterMode = FilterMode::Linear;
    type Checked = Self;

    #[inline]
    fn mode(self) -> FilterMode {
        self
    }
}

/// The state of `mipmap_filter_mode`: [`NoMipmaps`], or a [`Filter`].
pub trait MipmapFilter: Sealed + 'static {
    /// The filter between levels, if there are levels.
    const BETWEEN_LEVELS: Option<FilterMode>;
    /// [`NoMipmaps`] or [`Mipmapped`]: all that a kernel sees of it.
    type Levels: 'static;
    /// `IfOneLevel` or `IfMipmapped`.
    type Pick<IfOneLevel, IfMipmapped>;
}

impl MipmapFilter for NoMipmaps {
    const BETWEEN_LEVELS: Option<FilterMode> = None;
    type Levels = NoMipmaps;
    type Pick<IfOneLevel, IfMipmapped> = IfOneLevel;
}
impl<F: Filter> MipmapFilter for F {
    const BETWEEN_LEVELS: Option<FilterMode> = Some(F::STRICTEST);
    type Levels = Mipmapped;
    type Pick<IfOneLevel, IfMipmapped> = IfMipmapped;
}
