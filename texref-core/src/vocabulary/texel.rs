//! Texel types, as stored and as read.

use std::fmt::{self, Debug, Display};

use bytemuck::Pod;
use cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use half::{bf16, f16};

use super::{Compression, PerTexel};
use crate::Sealed;

/// The type of one channel, at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "CUarray_format")]
#[allow(missing_docs, reason = "each variant is named for its Rust type")]
pub enum ScalarKind {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F16,
    F32,
}

impl ScalarKind {
    /// The size in bytes.
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
        }
    }

    /// Whether this is `f16` or `f32`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }

    /// Whether the hardware can scale it to a float: true of 8- and 16-bit integers.
    pub const fn is_normalizable(self) -> bool {
        matches!(self, Self::U8 | Self::I8 | Self::U16 | Self::I16)
    }
}

/// A texel type, at run time. It displays as the Rust type does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The type of each channel.
    pub scalar: ScalarKind,
    /// 1, 2 or 4.
    pub channels: usize,
    /// Set for a [`Block`](super::Block). The other fields then say what it decodes to.
    pub compression: Option<Compression>,
}

impl Format {
    /// A format that is not compressed.
    pub const fn new(scalar: ScalarKind, channels: usize) -> Self {
        Self { scalar, channels, compression: None }
    }

    /// The type of each channel, or what a block's channels decode to.
    #[inline]
    pub const fn scalar(self) -> ScalarKind {
        self.scalar
    }

    /// The channels that a fetch returns: 1, 2 or 4.
    #[inline]
    pub const fn channels(self) -> usize {
        self.channels
    }

    /// Which block it is, if it is compressed.
    #[inline]
    pub const fn compression(self) -> Option<Compression> {
        self.compression
    }

    /// The size in bytes of one stored element: a texel, or a compressed block.
    #[inline]
    pub const fn size(self) -> usize {
        match self.compression {
            Some(compression) => compression.size(),
            None => self.scalar.size() * self.channels,
        }
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = format!("{:?}", self.scalar).to_lowercase();
        match (self.compression, self.channels) {
            (Some(compression), _) => compression.fmt(f),
            (None, 1) => f.write_str(&scalar),
            (None, channels) => write!(f, "[{scalar}; {channels}]"),
        }
    }
}

/// Plain data that the host and a kernel can share.
pub trait Plain: Pod + DeviceRepr + ValidAsZeroBits + Debug + PartialEq + Send + Sync {}
impl<T: Pod + DeviceRepr + ValidAsZeroBits + Debug + PartialEq + Send + Sync> Plain for T {}

/// What a fetch returns for a stored type.
///
/// Common mistakes such as `f64` and `[u8; 3]` have it too, so that they are reported once, by [`Texel`], and
/// not again at each use.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a texel type")]
pub trait Values: Sealed + 'static {
    /// The value under [`Element`](super::Element): the stored type, with `f16` widened to `f32`.
    type Element: Plain;
    /// One `f32` for each channel.
    type Floats: Plain;
    /// Whether one stored element is a texel or a compressed block.
    type Packing;
}

/// Gives a trait the message for a type that cannot be stored.
macro_rules! refuses_other_types {
    ($rule:item) => {
        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a texel type",
            label = "the hardware has no such texel",
            note = "texels are `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, `f16` or `f32`, or `[T; 2]` or `[T; 4]` of them",
            note = "for RGB, store `[T; 4]` and upload with `copy_from_rgb`; read a slice of `f64` as `[i32; 2]` with `as_texels`",
            note = "compressed blocks (`Bc1` to `Bc7`) are for textures over arrays, never for surfaces or linear memory"
        )]
        $rule
    };
}
pub(crate) use refuses_other_types;

refuses_other_types! {
    /// A type that a texture or surface can store: `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, `f16` or `f32`, or an
    /// array of two or four of one of them.
    pub trait Texel: Values<Packing = PerTexel> + Plain {
        /// The type of one channel.
        type Scalar: Scalar;
        /// The same type, at run time.
        const FORMAT: Format;

        /// The channels, in order.
        fn channels(&self) -> &[Self::Scalar] {
            bytemuck::cast_slice(std::slice::from_ref(self))
        }
    }
}

/// The type of one channel of a [`Texel`].
pub trait Scalar: Values + Plain {
    /// The same type, at run time.
    const KIND: ScalarKind;

    /// The 32 bits that a fetch of this value leaves in a register.
    fn to_word(self) -> u32;
}

/// The channel counts of a texel that is an array.
pub trait Channels<const N: usize>: Sealed {}
impl<T: Sealed> Channels<2> for T {}
impl<T: Sealed> Channels<4> for T {}

macro_rules! values {
    ($($stored:ty => $element:ty),*) => {$(
        impl Sealed for $stored {}
        impl Values for $stored {
            type Element = $element;
            type Floats = f32;
            type Packing = PerTexel;
        }
    )*};
}
values!(u8 => u8, i8 => i8, u16 => u16, i16 => i16, u32 => u32, i32 => i32, f16 => f32, f32 => f32);
values!(f64 => f64, bf16 => f32, bool => u8, u64 => u64, i64 => i64, usize => usize, isize => isize);

macro_rules! scalars {
    ($($scalar:ty: $kind:ident, $to_word:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Scalar for $scalar {
            const KIND: ScalarKind = ScalarKind::$kind;
            fn to_word(self) -> u32 {
                $to_word(self)
            }
        }
        #[diagnostic::do_not_recommend]
        impl Texel for $scalar {
            type Scalar = Self;
            const FORMAT: Format = Format::new(ScalarKind::$kind, 1);
        }
    )*};
}
scalars! {
    u8: U8, u32::from;
    i8: I8, |value| i32::from(value).cast_unsigned();
    u16: U16, u32::from;
    i16: I16, |value| i32::from(value).cast_unsigned();
    u32: U32, u32::from;
    i32: I32, i32::cast_unsigned;
    f16: F16, |value| f32::from(value).to_bits();
    f32: F32, f32::to_bits;
}

impl<T: Sealed, const N: usize> Sealed for [T; N] {}
impl<T: Values, const N: usize> Values for [T; N] {
    type Element = [T::Element; N];
    type Floats = [T::Floats; N];
    type Packing = PerTexel;
}
#[diagnostic::do_not_recommend]
impl<T: Scalar + Channels<N>, const N: usize> Texel for [T; N] {
    type Scalar = T;
    const FORMAT: Format = Format::new(T::KIND, N);
}

/// A [`Texel`] that can be read as floats, and so blended: any but those of 32-bit integers.
///
/// Generic code reads one with [`AsFloat`](super::AsFloat).
///
/// ```
/// # use texref_core::*;
/// fn midpoint<T: Filterable>(ends: [T; 2]) -> Result<T::Floats> {
///     let line = TextureBuilder::<T, D1>::new().set_filter_mode(Linear).set_read_mode(AsFloat);
///     Ok(line.host(&ends, [2])?.sample([1.0]))
/// }
/// assert_eq!(midpoint([1.0_f32, 2.0])?, 1.5);
/// assert_eq!(midpoint([[0_u8, 255]; 2])?, [0.0, 1.0]);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` texels cannot be read as floats",
    label = "32-bit integers are only ever read as they are",
    note = "store `f32`, `f16`, or 8- or 16-bit integers"
)]
pub trait Filterable: Texel {}

macro_rules! filterable {
    ($($scalar:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Filterable for $scalar {}
    )*};
}
filterable!(u8, i8, u16, i16, f16, f32);
#[diagnostic::do_not_recommend]
impl<T: Filterable, const N: usize> Filterable for [T; N] where Self: Texel {}
