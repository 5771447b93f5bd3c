//! Rules between a texture or surface and its storage.

use half::f16;

use self::kind::{Array, LinearMemory, MipChain, Pitched};
use super::sampler::Gathers;
use crate::packed::Rgb10A2;
use crate::sampler::states::Unset;
use crate::sealed::{Is, Sealed, holds};
use crate::vocabulary::*;

/// The kinds of storage, as the rules tell them apart.
pub mod kind {
    use core::marker::PhantomData;

    /// An array or one mip level, with the usage `Usage`.
    #[derive(Debug)]
    pub struct Array<Usage>(PhantomData<Usage>);
    /// A mip chain with the usage `Usage`.
    #[derive(Debug)]
    pub struct MipChain<Usage>(PhantomData<Usage>);
    /// Rows in linear memory.
    #[derive(Debug)]
    pub enum Pitched {}
    /// A plain slice.
    #[derive(Debug)]
    pub enum LinearMemory {}
}

/// The usage suits the shape.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array usage",
    note = "use `Sampled`, `LoadStore`, `Gather` or `LoadStoreGather`"
)]
pub trait UsageFor<S>: Usage {}
impl<S> UsageFor<S> for Sampled {}
impl<S> UsageFor<S> for LoadStore {}
impl<S: Gathers> UsageFor<S> for Gather {}
impl<S: Gathers> UsageFor<S> for LoadStoreGather {}

/// The stored texel type is the declared one.
#[diagnostic::on_unimplemented(
    message = "this storage holds `{Self}` texels, but `{Declared}` was declared",
    label = "the kernel would misread these texels",
    note = "declare the type that is stored (`read_mode` converts it), or store `{Declared}` (for a `Dyn`, by `into_dyn`)"
)]
pub trait SameTexel<Declared>: Is<Declared> {}
#[diagnostic::do_not_recommend]
impl<T> SameTexel<T> for T {}

/// The stored shape is the declared one.
#[diagnostic::on_unimplemented(
    message = "this storage has the shape `{Self}`, but `{Declared}` was declared",
    label = "the kernel would read zeros",
    note = "declare the shape `{Self}`, or make the array `{Declared}`"
)]
pub trait SameShape<Declared>: Is<Declared> {}
#[diagnostic::do_not_recommend]
impl<S> SameShape<S> for S {}

/// The shape can lie in pitched memory.
#[diagnostic::on_unimplemented(
    message = "pitched memory is always `D2`, but `{Self}` was declared",
    label = "the kernel would read zeros",
    note = "declare the shape `D2`, or use a `CudaArray` (for a `Buffer`, a `CudaSlice`)"
)]
pub trait FitsPitched: Sealed {}

/// The shape can lie in a plain slice.
#[diagnostic::on_unimplemented(
    message = "a device slice is a `Buffer`, but `{Self}` was declared",
    label = "the kernel would read zeros",
    note = "declare the shape `Buffer`; or view the slice as `D2` with `as_pitched`; or copy it into a `CudaArray`"
)]
pub trait FitsLinearMemory: Sealed {}

impl<U> Sealed for Array<U> {}
impl<U> Sealed for MipChain<U> {}
impl Sealed for Pitched {}
impl Sealed for LinearMemory {}

/// Storage of this kind and of the shape `Stored` serves the shape `Declared`.
pub trait ShapeFor<Stored, Declared>: Sealed {}
impl<U, Stored: SameShape<Declared>, Declared> ShapeFor<Stored, Declared> for Array<U> {}
impl<U, Stored: SameShape<Declared>, Declared> ShapeFor<Stored, Declared> for MipChain<U> {}
impl<Stored, Declared: FitsPitched> ShapeFor<Stored, Declared> for Pitched {}
impl<Stored, Declared: FitsLinearMemory> ShapeFor<Stored, Declared> for LinearMemory {}

macro_rules! memory_steps {
    ($($rule:ident: $message:literal, $kind:ident $(<$usage:ident>)?;)*) => {$(
        /// The kind of storage that one memory step takes.
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "another kind of storage",
            note = "use `set_array` for an array or one mip level, `set_mipmapped_array` for a mip chain, \
                    `set_address_2d` for pitched memory, and `set_address` for a device slice"
        )]
        pub trait $rule: Sealed {
            /// `Self`. Later checks go through it, so that the wrong kind is reported only once.
            type Checked;
        }
        #[diagnostic::do_not_recommend]
        impl $(<$usage>)? $rule for $kind $(<$usage>)? {
            type Checked = Self;
        }
    )*};
}
memory_steps! {
    IsArray: "`set_array` takes a `CudaArray` or one mip level", Array<U>;
    IsMipChain: "`set_mipmapped_array` takes a `CudaMipmappedArray`", MipChain<U>;
    IsPitched: "`set_address_2d` takes a `CudaPitched`, or a slice viewed with `as_pitched`", Pitched;
    IsLinearMemory: "`set_address` takes a `CudaSlice` or a view of one", LinearMemory;
}

/// Storage of this kind has the levels and the usage that a texture's options need.
pub trait KindFor<S, L, G>: Sealed {}
impl<S: Shape, L: MipmapFilter, G, K: Sealed> KindFor<S, L, G> for K
where
    Pick<S, L::Levels, NoMipmaps>: LevelsIn<K>,
    G: GatherFrom<S, K>,
{
}

/// The texture is mipmapped exactly if its storage is.
pub trait LevelsIn<K>: Sealed {}
impl<K: OneLevel> LevelsIn<K> for NoMipmaps {}
impl<K: ManyLevels> LevelsIn<K> for Mipmapped {}

/// Storage of one level.
#[diagnostic::on_unimplemented(
    message = "this storage is a mip chain, but the texture is not mipmapped",
    label = "the kernel would only ever read level 0",
    note = "add `mipmap_filter_mode: Point` or `Linear` (in a chain, `.set_mipmap_filter_mode(…)`), or pass one \
            level with `chain.level(n)?`"
)]
pub trait OneLevel: Sealed {}

/// Storage with a chain of levels.
#[diagnostic::on_unimplemented(
    message = "the texture is mipmapped, but this storage has no mip levels",
    label = "the hardware would ignore the level",
    note = "use a `CudaMipmappedArray`, or remove `mipmap_filter_mode`"
)]
pub trait ManyLevels: Sealed {}

/// If the texture gathers, its storage allows that.
pub trait GatherFrom<S, K>: Sealed {}
impl<S, K> GatherFrom<S, K> for Unset {}
impl<S: Shape, K> GatherFrom<S, K> for Gather where S::IfD2<K, Array<Gather>>: MadeForGather {}

/// Storage made for gathering.
#[diagnostic::on_unimplemented(
    message = "`gather` needs an array made with the `Gather` usage",
    label = "this storage was not made for gathering",
    note = "create it as `CudaArray<_, D2, Gather>`, or with `LoadStoreGather` if a surface writes it too"
)]
pub trait MadeForGather: Sealed {}

/// A usage that allows surfaces.
#[diagnostic::on_unimplemented(
    message = "a surface needs an array made with the `LoadStore` usage, not `{Self}`",
    label = "this array lacks the driver's SURFACE_LDST flag",
    note = "create it as `CudaArray<_, _, LoadStore>`, or with `LoadStoreGather` if a texture gathers from it too"
)]
pub trait MadeForSurface: Sealed {}

/// A slice of `Self` can be read as texels `U`.
#[diagnostic::on_unimplemented(
    message = "a slice of `{Self}` cannot be read as `{U}` texels",
    note = "`as_texels` groups scalars `T` into `[T; 2]` or `[T; 4]`, reads bytes as any texel and `u32` as `Rgb10A2`, and splits `f64` into `[i32; 2]`"
)]
pub trait Regroups<U>: Sealed {}

macro_rules! regroups {
    ($($scalar:ident),*) => {
        holds! { $($scalar: Regroups<$scalar>; $scalar: Regroups<[$scalar; 2]>; $scalar: Regroups<[$scalar; 4]>;)* }
    };
}
regroups!(i8, u16, i16, u32, i32, f16, f32);

#[diagnostic::do_not_recommend]
impl<U: Texel> Regroups<U> for u8 {}
#[diagnostic::do_not_recommend]
impl<T: Scalar, const N: usize> Regroups<[T; N]> for [T; N] {}

holds! {
    u32: Regroups<Rgb10A2>;
    Rgb10A2: Regroups<Rgb10A2>;
    f64: Regroups<[i32; 2]>;
    f64: Regroups<[i32; 4]>;

    D2: FitsPitched;
    Buffer: FitsLinearMemory;

    <U> Array<U>: OneLevel;
    Pitched: OneLevel;
    LinearMemory: OneLevel;
    <U> MipChain<U>: ManyLevels;

    Array<Gather>: MadeForGather;
    Array<LoadStoreGather>: MadeForGather;
    MipChain<Gather>: MadeForGather;
    MipChain<LoadStoreGather>: MadeForGather;

    LoadStore: MadeForSurface;
    LoadStoreGather: MadeForSurface;
}
