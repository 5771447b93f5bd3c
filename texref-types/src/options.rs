//! The list of a texture's options: as a builder's state, and as the trait that `texture!` implements.
//!
//! What a macro writes, any code can write. So [`DeclaredTexture`] and [`DeclaredSurface`] hold only choices that
//! the rules check, and all that follows from those is worked out where nothing can override it.

use core::marker::PhantomData;
use core::slice;

use bytemuck::Pod;

use crate::border::border_refusal;
use crate::descriptor::{Descriptor, TextureSignature};
use crate::rules::*;
use crate::sampler::Sampler;
use crate::sampler::states::*;
use crate::sealed::Sealed;
use crate::vocabulary::*;

/// Makes [`Options`], with a parameter for each slot, and [`OptionSet`], which reads and replaces them by name.
macro_rules! slots {
    ($($slot:ident = $default:ty, $with:ident;)*) => {
        /// The options that a texture builder has been given, as types. Each parameter is the value of an option,
        /// or says whether it is set.
        #[derive(Debug)]
        pub struct Options<$($slot = $default),*>(PhantomData<($($slot,)*)>);
        impl<$($slot),*> Sealed for Options<$($slot),*> {}

        /// Any [`Options`], with its parameters by name.
        pub trait OptionSet: Sealed {
            $(
                /// The parameter of that name.
                type $slot;
                /// The same options, with that parameter replaced.
                type $with<New>: OptionSet;
            )*
        }

        impl<$($slot),*> OptionSet for Options<$($slot),*> {
            slots!(@each [] $($slot $with)*);
        }

        /// The options of the declaration `D`.
        pub type OptionsOf<D> = Options<$(<D as DeclaredTexture>::$slot),*>;
    };
    (@each $before:tt) => {};
    (@each [$($before:ident)*] $slot:ident $with:ident $($after:ident $after_with:ident)*) => {
        type $slot = $slot;
        type $with<New> = Options<$($before,)* New, $($after),*>;
        slots!(@each [$($before)* $slot] $($after $after_with)*);
    };
}
slots! {
    Coords = Unnormalized, WithCoords;
    Address = Clamp, WithAddress;
    Filter = Point, WithFilter;
    Read = Element, WithRead;
    Mipmaps = NoMipmaps, WithMipmaps;
    BorderColor = Unset, WithBorderColor;
    LevelOptions = Unset, WithLevelOptions;
    Anisotropy = Unset, WithAnisotropy;
    Seamless = Unset, WithSeamless;
    Gather = Unset, WithGather;
}

/// A builder's options keep every rule between them, for texels `T` and the shape `S`.
pub trait Consistent<T, S>: Sealed {}

// An impl for `Options` itself would be quoted in every error.
impl<O: OptionSet, T, S> Consistent<T, S> for O
where
    O::Coords: CoordsFor<S>,
    O::Address: AddressFor<S, O::Coords>,
    O::Filter: FilterFor<S, T, O::Read>,
    O::Read: ReadFor<T>,
    O::Mipmaps: MipmapsFor<S, O::Coords, T, O::Read>,
    O::BorderColor: BorderColorFor<O::Address, T, O::Read>,
    O::LevelOptions: LevelOptionsFor<O::Mipmaps>,
    O::Anisotropy: AnisotropyFor<S>,
    O::Seamless: SeamlessFor<S>,
    O::Gather: GatherFor<S>,
{
}

/// What `texture!` implements: a texture's options, whose bounds are the rules. So a declaration is checked once,
/// at its own tokens. As a bound, use `Texture`.
#[allow(missing_docs, reason = "each is named for its option")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared texture",
    label = "only a name from `texture!` has this"
)]
pub trait DeclaredTexture: Sized + 'static {
    type Texel: StoredAs<Self::Shape>;
    type Shape: Shape;
    type Coords: CoordsFor<Self::Shape>;
    type Address: AddressFor<Self::Shape, Self::Coords>;
    type Filter: FilterFor<Self::Shape, Self::Texel, Self::Read>;
    type Read: ReadFor<Self::Texel>;
    type Mipmaps: MipmapsFor<Self::Shape, Self::Coords, Self::Texel, Self::Read>;
    type BorderColor: BorderColorFor<Self::Address, Self::Texel, Self::Read>;
    type LevelOptions: LevelOptionsFor<Self::Mipmaps>;
    type Anisotropy: AnisotropyFor<Self::Shape>;
    type Seamless: SeamlessFor<Self::Shape>;
    type Gather: GatherFor<Self::Shape>;

    /// Sets the options whose values are not types. The run checks those.
    #[doc(hidden)]
    #[inline]
    fn with_values(values: OptionValues<Self>) -> OptionValues<Self> {
        values
    }
}

/// What a fetch from the declaration `D` returns.
#[doc(hidden)]
pub type DeclaredValue<D> = <<D as DeclaredTexture>::Read as Read>::Value<<D as DeclaredTexture>::Texel>;

/// The sampler of the declaration `D`. It takes a value only for an option that `D` declares, so the rules have
/// seen each.
#[doc(hidden)]
pub struct OptionValues<D>(Sampler, PhantomData<D>);

impl<D: DeclaredTexture> OptionValues<D> {
    /// All that the types say, but for the address modes, which no constant can ask for.
    const TYPED: Descriptor = Descriptor::of::<D::Texel>(
        D::Shape::KIND,
        Sampler {
            coords: D::Coords::MODE,
            filter: D::Filter::STRICTEST,
            read: D::Read::MODE,
            mipmap_filter: D::Mipmaps::BETWEEN_LEVELS,
            seamless: D::Seamless::ON,
            gather: D::Gather::ON,
            ..Sampler::DEFAULT
        },
    );

    pub const SIGNATURE: TextureSignature = Self::TYPED.signature();

    /// The options that are types, with the defaults of the others.
    #[inline(always)]
    pub fn typed() -> Descriptor {
        let sampler = Sampler { address: D::Address::default().modes(), ..Self::TYPED.sampler };
        Descriptor { sampler, ..Self::TYPED }
    }

    /// The declared options, before the format and the shape settle them.
    #[inline]
    pub fn descriptor() -> Descriptor {
        Descriptor { sampler: D::with_values(Self(Self::typed().sampler, PhantomData)).0, ..Self::TYPED }
    }

    #[inline]
    pub fn set_border_color<Value: Color>(self, color: Value) -> Self
    where
        D: DeclaredTexture<BorderColor = BorderColor<Value>>,
    {
        Self(Sampler { border_color: color.words(), ..self.0 }, self.1)
    }

    #[inline]
    pub fn set_mipmap_level_bias(self, level_bias: f32) -> Self
    where
        D: DeclaredTexture<LevelOptions = LevelOptions>,
    {
        Self(Sampler { level_bias, ..self.0 }, self.1)
    }

    #[inline]
    pub fn set_mipmap_level_clamp(self, min: f32, max: f32) -> Self
    where
        D: DeclaredTexture<LevelOptions = LevelOptions>,
    {
        Self(Sampler { level_clamp: [min, max], ..self.0 }, self.1)
    }

    #[inline]
    pub fn set_max_anisotropy(self, max_anisotropy: u32) -> Self
    where
        D: DeclaredTexture<Anisotropy = MaxAnisotropy>,
    {
        Self(Sampler { max_anisotropy, ..self.0 }, self.1)
    }
}

/// Why a constant `border_color`, of the type that a fetch returns, is refused, if it is.
#[doc(hidden)]
pub const fn border_color_refusal<V: Pod>(texture: TextureSignature, color: V) -> Option<&'static str> {
    if size_of::<V>() < 4 * texture.format.channels() {
        // Integers of 8 or 16 bits are the stored type, which holds any of them.
        return None;
    }
    let (channels, _) = bytemuck::must_cast_slice::<V, u8>(slice::from_ref(&color)).as_chunks();
    let mut channel = 0;
    while channel < channels.len() {
        let refusal =
            border_refusal(texture.format, texture.read, channel, f32::from_ne_bytes(channels[channel]));
        if refusal.is_some() {
            return refusal;
        }
        channel += 1;
    }
    None
}

/// What `surface!` implements: a surface's options. As a bound, use `Surface`.
#[allow(missing_docs, reason = "each is named for its option")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared surface",
    label = "only a name from `surface!` has this"
)]
pub trait DeclaredSurface: Sized + 'static {
    type Texel: Texel;
    type Shape: ArrayShape;
    type Boundary: Boundary;
}
