//! The integers that name a texel or a layer.

use crate::sealed::Sealed;

/// An integer of any common type, as the index of a texel or a layer. One that an `i32` cannot hold counts as the
/// nearest that it can, so it never wraps around to a texel inside.
#[diagnostic::on_unimplemented(
    message = "texels and layers are counted in integers, not `{Self}`",
    label = "not an index",
    note = "`fetch` takes integer indices, and `sample` float coordinates; a layer is an integer after either"
)]
pub trait TexelIndex: Sealed + Copy {
    /// The nearest `i32`.
    fn nearest(self) -> i32;
}

macro_rules! indices {
    ($($integer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl TexelIndex for $integer {
            #[inline(always)]
            fn nearest(self) -> i32 {
                i32::try_from(self).unwrap_or(if self > 0 { i32::MAX } else { i32::MIN })
            }
        }
    )*};
}
indices!(u8, i8, u16, i16, u32, i32, u64, i64, usize, isize);
