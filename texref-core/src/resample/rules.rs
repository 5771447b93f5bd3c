//! The compile-time rules of resampling, and the states that they speak of.

use half::f16;
use texref_resample::job::Channel;
use texref_types::{D2, D2Layered, D3};

use crate::kernel::rules::Closed;
use crate::sealed::Sealed;

/// Declares unit types that only name a state.
macro_rules! states {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;
        impl Sealed for $name {}
    )*};
}
states! {
    /// What most filters read: a texture's own texels.
    Samples;
    /// What the B-spline reads.
    Prefiltered;
    /// The target has a plane for each channel.
    Planes;
}

/// A shape that can be resampled.
pub trait ResampledShape {
    /// A place or an extent along the axes that are blended: `[usize; 2]` or `[usize; 3]`.
    type Point: AsRef<[usize]>;
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}

macro_rules! shapes {
    ($($shape:ty: $axes:literal),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ResampledShape for $shape {
            type Point = [usize; $axes];
            const CLOSED: Closed<()> = Closed(());
        }
    )*};
}
shapes!(D2: 2, D2Layered: 2, D3: 3);

/// A value that can be resampled.
#[diagnostic::on_unimplemented(
    message = "resampling blends floats, but the texture reads `{Self}`",
    label = "integers are never blended",
    note = "for 8- and 16-bit texels add `read_mode: NormalizedFloat`; otherwise store `f32`"
)]
pub trait Blended {
    /// The value itself. Where it is refused, this keeps the compiler from refusing the target too.
    type Floats;
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}

macro_rules! blended {
    ($($value:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Blended for $value {
            type Floats = Self;
            const CLOSED: Closed<()> = Closed(());
        }
    )*};
}
blended!(f32, [f32; 2], [f32; 4]);

/// A shape of which several textures make a batch.
#[diagnostic::on_unimplemented(
    message = "a batch is made of `D2` textures, not of `{Self}` ones",
    label = "its layers or slices are the target's third axis already",
    note = "resample each by itself"
)]
pub trait Batched: ResampledShape {}
#[diagnostic::do_not_recommend]
impl Batched for D2 {}

/// A source that holds this suits a filter that reads `Wanted`.
#[diagnostic::on_unimplemented(
    message = "`Cubic` and `ExactCubic` read a spline's coefficients, and the other filters read samples",
    label = "this source holds the other kind",
    note = "make coefficients with `prefilter` or `prefilter_on_cpu`; over plain samples the B-spline would blur"
)]
pub trait SuitsFilter<Wanted>: Sealed {}
#[diagnostic::do_not_recommend]
impl<Kind: Sealed> SuitsFilter<Kind> for Kind {}

/// A value that has one gradient.
#[diagnostic::on_unimplemented(
    message = "a gradient is taken of one channel, but the source reads `{Self}`",
    label = "a pixel has no room for the gradient of each",
    note = "in a kernel, `sample_with_gradient` takes any number of channels"
)]
pub trait OneChannel {
    #[doc(hidden)]
    const CLOSED: Closed<()>;
}
#[diagnostic::do_not_recommend]
impl OneChannel for f32 {
    const CLOSED: Closed<()> = Closed(());
}

/// An element of a target that holds values of that kind.
#[diagnostic::on_unimplemented(
    message = "a target of `{Self}` cannot hold values of `{Value}`",
    label = "not the channels of the source",
    note = "a target has `u8`, `u16`, `f16` or `f32` channels: as many as the source, or three for four",
    note = "after `planar()`, its elements are single channels"
)]
pub trait TargetFor<Value>: bytemuck::Pod {
    #[doc(hidden)]
    const CHANNELS: Closed<(Channel, usize)>;
}

macro_rules! targets {
    ($($scalar:ty: $channel:ident),*) => {$(
        targets!(@each $channel, $scalar, f32, 1; $scalar, Planes, 1; [$scalar; 2], [f32; 2], 2;
            [$scalar; 3], [f32; 4], 3; [$scalar; 4], [f32; 4], 4;);
    )*};
    (@each $channel:ident, $($element:ty, $value:ty, $count:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl TargetFor<$value> for $element {
            const CHANNELS: Closed<(Channel, usize)> = Closed((Channel::$channel, $count));
        }
    )*};
}
targets!(u8: U8, u16: U16, f16: F16, f32: F32);
