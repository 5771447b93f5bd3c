//! Types that depend on a constant: a shape that a declaration names through an alias, and a kernel's textures.
//!
//! A constant that fails makes a type that the compiler says no more about. So a name of the wrong kind is one error,
//! where the name itself would fail each rule.

use texref_types::*;

/// A shape, from the number of its [`ShapeKind`].
pub type NumberedShape<const KIND: usize> = <Number<KIND> as Numbers>::Shape;

/// The number of a shape's kind.
pub const fn shape_number<S: Shape>() -> usize {
    S::KIND as usize
}

/// `D` itself, given [`texture_number`].
pub type CheckedTexture<D, const ZERO: usize> = <Number<ZERO> as Numbers>::Same<D>;

/// Zero, for a declared texture.
pub const fn texture_number<D: DeclaredTexture>() -> usize {
    0
}

#[allow(missing_docs)]
pub struct Number<const KIND: usize>;

#[allow(missing_docs)]
pub trait Numbers {
    type Shape;
    type Same<T>;
}

macro_rules! numbered {
    ($($shape:ident)*) => {
        $(impl Numbers for Number<{ shape_number::<$shape>() }> {
            type Shape = $shape;
            type Same<T> = T;
        })*
        const _: () = assert!([$(ShapeKind::$shape),*].len() == ShapeKind::ALL.len());
    };
}
numbered!(Buffer D1 D2 D3 D1Layered D2Layered Cube CubeLayered);
