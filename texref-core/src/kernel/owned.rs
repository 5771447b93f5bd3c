//! Owned textures, tables and untracked handles as the arguments of a launch.

use super::argument::{Argument, Readable, Writable};
use super::{Input, Launch, Output, TableInput};
use crate::check::linear::Offset;
use crate::driver::claim::Claim;
use crate::rules::{SameObject, SameShape, SameTexel};
use crate::{
    ObjectOf, OwnedTexture, Result, Storage, Surface, SurfaceObject, TableView, Texture, TextureObject,
    TextureTable, Untracked,
};

#[diagnostic::do_not_recommend]
impl<D: Texture, St: Storage, V, S, C, L, G> Input<D> for OwnedTexture<St, V, S, C, L, G>
where
    TextureObject<'static, V, S, C, L, G>: SameObject<ObjectOf<'static, D>>,
{
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Argument::texture(launch, self.source(), self.descriptor(), Offset::Ignored)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture, St: Storage> TableInput<D> for TextureTable<D, St> {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        let ticket = self.claim(launch.tracked()?)?;
        Ok(Argument::new(self.device(), Some(Claim::Owned(ticket))))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture> TableInput<D> for TableView<'_, D> {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Argument::view(launch, self.device, self.stream())
    }
}

macro_rules! untracked {
    ($([$($generics:tt)*] $role:ty, $borrow:ty: $view:ty $(where [$($bounds:tt)*])?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $role for Untracked<$view> $(where $($bounds)*)? {
            #[inline]
            fn argument<'a>(self: $borrow, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
                Ok(Argument::new(self.device, None))
            }
        }
    )*};
}
untracked! {
    [D: Texture, V, S, C, L, G] Input<D>, &'a Self: TextureObject<'static, V, S, C, L, G>
        where [TextureObject<'static, V, S, C, L, G>: SameObject<ObjectOf<'static, D>>];
    [D: Texture] TableInput<D>, &'a Self: TableView<'static, D>;
    [D: Surface, T: SameTexel<D::Texel>, S: SameShape<D::Shape>] Output<D>, &'a mut Self: SurfaceObject<'static, T, S>;
}

impl<T> Readable<T> for Untracked<[T]> {
    fn pointer<'a>(&'a self, _: &Launch<'a>) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

impl<T> Writable<T> for Untracked<[T]> {
    fn pointer<'a>(&'a mut self, _: &Launch<'a>) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}
