//! Markers for the options that are either set or not.

use std::marker::PhantomData;

use super::{Gather, Sampled, markers};
use crate::sealed::Sealed;

markers! {
    /// The option has its default.
    Unset;
    /// `mipmap_level_bias` or `mipmap_level_clamp` is set.
    LevelOptions;
    /// `max_anisotropy` is set.
    MaxAnisotropy;
    /// `seamless` is set.
    Seamless;
}

/// `border_color` is set, to a value of type `V`.
#[derive(Debug)]
pub struct BorderColor<V>(PhantomData<V>);
impl<V> Sealed for BorderColor<V> {}

/// The state of `seamless` or `gather`.
pub trait Switch: Sealed + 'static {
    /// Whether it is set.
    const ON: bool;
    /// The least usage that storage needs for it.
    type Usage;
}

impl Switch for Unset {
    const ON: bool = false;
    type Usage = Sampled;
}
impl Switch for Seamless {
    const ON: bool = true;
    type Usage = Sampled;
}
impl Switch for Gather {
    const ON: bool = true;
    type Usage = Self;
}
